package dev.firn.external.internal.load;

import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;

/**
 * A local file that has grown since it was loaded. The records that were loaded then are skipped. If the last of them
 * was cut off, the rows that it gave are deleted, and the whole record is loaded in their place.
 *
 * @param loaded how many of the file's records are in the table as they should be
 * @param torn the values that the cut record gave, for the {@linkplain ColumnMapping#repeatable repeatable} columns
 * @param insertedBy the snapshots that can have added the cut record's rows, if known. Equal rows of other snapshots stay
 */
record GrownFile(long loaded, ColumnMapping mapping, List<List<Expr>> torn, Optional<List<Snapshot>> insertedBy) {
    /**
     * Finds how much of the file is loaded, by comparing its old and new rows, unless the old content clearly ended a record.
     *
     * @param reading reads one file as the COPY would
     */
    static GrownFile of(
            Load start,
            StoredFile file,
            LocalCopy whole,
            Function<LocalCopy, FileInsert> reading,
            LoadHistory history) {
        FileInsert now = reading.apply(whole);
        List<Integer> ordinals = now.mapping().repeatable();
        long last = start.records();
        if (last == 0 || (start.errors() == 0 && endsRecord(file, start.size(), now.format()))) {
            return new GrownFile(last, now.mapping(), List.of(), Optional.empty());
        }
        Workspace workspace = now.workspace();
        Path scratch = workspace.scratchFolder().resolve("start");
        try (OutputStream out = Files.newOutputStream(scratch)) {
            LocalContent.copy(file, start.size(), out);
        } catch (IOException e) {
            throw LocalContent.unreadable(file, e);
        }
        Plan before = reading.apply(new LocalCopy(scratch, whole.row())).numberedRows(ordinals);
        Plan after = now.numberedRows(ordinals);
        // A cut record of several lines may have been read as several.
        long loaded = Math.min(
                last, Math.min(sharedRecords(before, after, workspace), sharedRecords(after, before, workspace)));
        Expr cut = new Expr.Comparison(Expr.Operator.GREATER, number(before), Exprs.of(loaded));
        return new GrownFile(
                loaded,
                now.mapping(),
                workspace.query(Plans.filter(before, cut)).toList().stream()
                        .map(GrownFile::constants)
                        .toList(),
                history.snapshotsPast(file, loaded));
    }

    /** In CSV, a line feed ends no record if another delimiter does, or if it is escaped. */
    private static boolean endsRecord(StoredFile file, long length, FileFormat format) {
        String tail = LocalContent.tail(file, length, 3);
        if (!(format instanceof FileFormat.Csv csv)) {
            return tail.endsWith("\n");
        }
        String escape = csv.punctuation().escapeUnenclosed();
        return tail.endsWith("\n") && csv.punctuation().endsAtNewline() && (escape.isEmpty() || !tail.contains(escape));
    }

    /** Returns how many records come before the first of {@code rows} that {@code others} lacks. */
    private static long sharedRecords(Plan rows, Plan others, Workspace workspace) {
        Plan own = new Plan.Join(Plan.JoinKind.ANTI, rows, others, ChangedKeys.same(rows.output(), others.output()));
        Plan first = new Plan.Aggregate(
                own, List.of(), List.of(Assignment.of("FIRST", Functions.call("MIN", number(rows)))));
        return workspace.query(first).toList().get(0).get(0) instanceof Long number ? number - 1 : Long.MAX_VALUE;
    }

    private static Expr number(Plan rows) {
        return rows.output().get(rows.output().size() - 1).reference();
    }

    private static List<Expr> constants(Row row) {
        return IntStream.range(0, row.fields().size() - 1)
                .<Expr>mapToObj(
                        i -> new Expr.Constant(row.get(i), row.fields().get(i).type()))
                .toList();
    }

    /** Tells whether the table still has what the cut record gave. */
    boolean isTornIn(CatalogObject<?> table, StatementContext context) {
        TargetTable target = target(table, context);
        return torn.stream().allMatch(values -> find(values, target, context).rowCount() > 0);
    }

    /** Stages the deletion of what the cut record gave, and tells whether all of it was found and could be deleted. */
    boolean deleteTorn(CatalogObject<?> table, StatementContext context) {
        if (!torn.isEmpty() && !context.rights().has(table, Privilege.DELETE)) {
            return false;
        }
        long deleted = 0;
        for (List<Expr> values : torn) {
            TargetTable target = target(table, context);
            TableWriter writer = target.writer();
            deleted += writer.delete(find(values, target, context).scan());
            writer.stage();
        }
        return deleted == torn.size();
    }

    private static TargetTable target(CatalogObject<?> table, StatementContext context) {
        return new TargetTable(context.transaction().tables().load(table), context).withLineage();
    }

    /** Returns the address of one row that has these values, and NULL where the load has set nothing, if there is any. */
    private Materialized find(List<Expr> values, TargetTable target, StatementContext context) {
        CallSite site = context.binder().site(Position.NONE);
        List<Integer> ordinals = mapping.repeatable();
        List<TableColumn> columns = target.table().columns();
        List<Expr> terms = new ArrayList<>();
        for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
            Expr stored = target.values().get(ordinal).reference();
            if (ordinals.contains(ordinal)) {
                terms.add(site.compare(Expr.Operator.NOT_DISTINCT, stored, values.get(ordinals.indexOf(ordinal))));
            } else if (!mapping.ordinals().contains(ordinal)
                    && columns.get(ordinal).defaultSql().isEmpty()) {
                terms.add(new Expr.IsNull(stored));
            }
        }
        insertedBy.map(target::insertedBy).ifPresent(terms::add);
        Expr same = ordinals.isEmpty() ? Exprs.FALSE : Exprs.and(terms);
        Plan addresses = Plans.select(Plans.filter(target.rows(), same), target.address());
        return context.workspace().materialize(new Plan.Sort(addresses, List.of(), OptionalLong.of(1), 0));
    }
}
