package dev.firn.external.internal.pipe;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.table.TableColumn;
import dev.firn.catalog.internal.table.TableLayout;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.table.TableSource;
import dev.firn.engine.internal.table.TableWriter;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files that a pipe has dealt with, in the Iceberg table that it owns. Rows are only added, in the commit that holds
 * the loaded rows, and are kept for as long as the pipe: so no file loads twice, however late it is announced.
 */
final class Ledger {
    private static final List<Field> FIELDS = List.of(
            new Field("FILE_NAME", SqlType.VARCHAR),
            new Field("ETAG", SqlType.VARCHAR),
            new Field("LOADED", SqlType.BOOLEAN));

    private final TableSource source;
    private final StatementContext context;

    /**
     * One version of a file.
     *
     * @param loaded false if it failed, or was there before the pipe
     */
    record Entry(String name, String etag, boolean loaded) {
        static Entry of(Row file, boolean loaded) {
            return new Entry(FileColumns.name(file), FileColumns.file(file, "").etag(), loaded);
        }
    }

    /** What the ledger holds of some files. */
    record Known(Set<String> loaded, Set<Entry> entries) {
        /** Tells whether any version of a file has been loaded. */
        boolean hasLoaded(Row file) {
            return loaded.contains(FileColumns.name(file));
        }

        /** Tells whether this very version has been dealt with. */
        boolean hasSeen(Row file) {
            return entries.contains(Entry.of(file, true)) || entries.contains(Entry.of(file, false));
        }
    }

    Ledger(CatalogObject<Pipe> pipe, StatementContext context) {
        this.source = TableSource.of(context.transaction().tables().load(pipe));
        this.context = context;
    }

    static void create(CatalogObject<Pipe> pipe, StatementContext context) {
        context.transaction()
                .tables()
                .create(
                        pipe,
                        FIELDS.stream()
                                .map(field -> TableColumn.of(field.name(), field.type()))
                                .toList(),
                        TableLayout.DEFAULT.withSortedBy(List.of(FIELDS.get(0).name())));
    }

    /** Looks files up. After this, a concurrent change to the ledger is a conflict. */
    Known about(List<Row> files) {
        Workspace workspace = context.workspace();
        Plan scan = Plan.Scan.of(source);
        Plan wanted = workspace.load(FileColumns.ALL, files.iterator()).scan();
        Expr sameName = Exprs.equal(
                scan.output().get(0).reference(),
                FileColumns.find(wanted.output(), FileColumns.NAME).reference());
        Set<Entry> entries =
                workspace.query(new Plan.Join(Plan.JoinKind.SEMI, scan, wanted, sameName)).toList().stream()
                        .map(row -> new Entry(
                                FileColumns.name(row),
                                Objects.requireNonNull(row.text(1)),
                                Boolean.TRUE.equals(row.get(2))))
                        .collect(Collectors.toSet());
        source.dependOnAllRows();
        return new Known(entries.stream().filter(Entry::loaded).map(Entry::name).collect(Collectors.toSet()), entries);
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
