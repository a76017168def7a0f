package dev.firn.external.internal.pipe;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.load.LocalContent;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files that a pipe has dealt with, in the Iceberg table that it owns. Rows are only added, in the commit that holds
 * the loaded rows, and are kept for as long as the pipe: so no file loads twice, however late it is announced. The
 * table's own load history says which of these loads a rollback has undone.
 */
final class PipeLoadHistory {
    private static final List<Field> FIELDS = List.of(
            new Field("FILE_NAME", SqlType.VARCHAR),
            new Field("ETAG", SqlType.VARCHAR),
            new Field("LOADED", SqlType.BOOLEAN));

    private final TableSource source;
    private final StatementContext context;

    /**
     * One version of a file.
     *
     * @param etag of a local file that was loaded, it goes on with {@link #CHANGED} and when the file last changed
     * @param loaded false if it failed, or was there before the pipe
     */
    record Entry(String name, String etag, boolean loaded) {
        private static final String CHANGED = " changed ";

        static Entry of(String name, StoredFile file, boolean loaded) {
            return new Entry(
                    name,
                    file.etag() + (loaded && LocalContent.isLocal(file) ? CHANGED + LocalContent.changed(file) : ""),
                    loaded);
        }

        /** Returns the entry of a version that is left out for as long as another counts as loaded. */
        static Entry ofRewrite(String name, StoredFile file) {
            return new Entry(name, of(name, file, true).etag() + " rewritten", false);
        }

        /** Returns the ETag that a listing gives. */
        String listedEtag() {
            return etag.split(CHANGED, 2)[0];
        }
    }

    /** What the pipe's history holds of some files. */
    record Known(Set<String> loaded, Set<Entry> entries) {
        static Known of(Set<Entry> entries) {
            return new Known(
                    entries.stream().filter(Entry::loaded).map(Entry::name).collect(Collectors.toSet()), entries);
        }

        /** Tells whether this very version has been loaded. */
        boolean hasLoaded(String name, StoredFile file) {
            return loaded.contains(name)
                    && (entries.contains(Entry.of(name, file, true))
                            || entries.contains(new Entry(name, file.etag(), true)));
        }

        /** Tells whether this very version has been dealt with. */
        boolean hasSeen(String name, StoredFile file) {
            return entries.contains(Entry.of(name, file, false))
                    || hasLoaded(name, file)
                    || (loaded.contains(name) && entries.contains(Entry.ofRewrite(name, file)));
        }
    }

    PipeLoadHistory(CatalogObject<PipeDefinition> pipe, StatementContext context) {
        this.source = TableSource.of(context.transaction().tables().load(pipe));
        this.context = context;
    }

    static void create(CatalogObject<PipeDefinition> pipe, StatementContext context) {
        context.transaction()
                .tables()
                .create(
                        pipe,
                        FIELDS.stream()
                                .map(field -> TableColumn.of(field.name(), field.type()))
                                .toList(),
                        TableLayout.DEFAULT.withSortedBy(List.of(FIELDS.get(0).name())));
    }

    /** Looks files up. After this, a concurrent change to the pipe's history is a conflict. */
    Set<Entry> about(List<Row> files) {
        Workspace workspace = context.workspace();
        Plan scan = Plan.Scan.of(source);
        Plan wanted = workspace.load(ListingColumns.ALL, files.iterator()).scan();
        Expr sameName = Exprs.equal(
                scan.output().get(0).reference(),
                ListingColumns.find(wanted.output(), ListingColumns.NAME).reference());
        Set<Entry> entries =
                workspace.query(new Plan.Join(Plan.JoinKind.SEMI, scan, wanted, sameName)).toList().stream()
                        .map(row -> new Entry(
                                ListingColumns.name(row),
                                Objects.requireNonNull(row.text(1)),
                                Boolean.TRUE.equals(row.get(2))))
                        .collect(Collectors.toSet());
        source.dependOnAllRows();
        return entries;
    }

    /** Stages one snapshot, or none for no entries. */
    void add(List<Entry> entries) {
        if (!entries.isEmpty()) {
            TableWriter writer = new TableWriter(source, context.transaction(), context.workspace());
            writer.insert(context.workspace()
                    .load(
                            FIELDS,
                            entries.stream()
                                    .map(entry -> new Row(FIELDS, List.of(entry.name(), entry.etag(), entry.loaded())))
                                    .iterator())
                    .scan());
            writer.stage();
        }
    }
}
