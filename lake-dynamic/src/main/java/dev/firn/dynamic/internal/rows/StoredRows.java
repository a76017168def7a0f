package dev.firn.dynamic.internal.rows;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rows of a dynamic table, and one refresh's change to them. Rows have the visible columns, then the hidden ones. */
public final class StoredRows {
    /** Reading this many rows takes less time than the statement that would narrow the read. */
    private static final long FEW_ROWS = 10_000;

    private final TableSource source;
    private final TableWriter writer;
    private final Workspace workspace;
    private final int width;
    private final Optional<Key> key;
    private final FrozenRegion region;

    /** The addresses of the rows to delete. A writer deletes once, so they wait until the change is staged. */
    private final List<Plan> deleted = new ArrayList<>();

    /** The columns that rows are sorted and found by, and whether no two rows are equal in them. */
    record Key(List<Integer> ordinals, boolean unique) {}

    /** What a refresh changed. An updated row is one whose key was both deleted and inserted. */
    public record Counts(long inserted, long updated, long deleted) {
        public static final Counts NONE = new Counts(0, 0, 0);

        static Counts of(long removed, long added, long updated) {
            return new Counts(added - updated, updated, removed - updated);
        }

        Counts plus(Counts other) {
            return new Counts(inserted + other.inserted, updated + other.updated, deleted + other.deleted);
        }
    }

    StoredRows(
            IcebergTable table,
            List<HiddenColumn> hidden,
            Optional<Key> key,
            FrozenRegion region,
            Transaction transaction,
            Workspace workspace) {
        this.region = region;
        this.source = TableSource.of(table).withHidden(hidden).withAddresses();
        this.writer = new TableWriter(source, transaction, workspace);
        this.workspace = workspace;
        this.width = table.columns().size() + hidden.size();
        this.key = key;
    }

    public static List<Column> pick(Plan rows, List<Integer> ordinals) {
        List<Column> columns = rows.output();
        return ordinals.stream().map(columns::get).toList();
    }

    /** Returns the stored rows that are not frozen, each followed by its address. */
    public Plan addressed() {
        return region.outside(Plan.Scan.of(source));
    }

    /** Drops the addresses. */
    public Plan values(Plan addressed) {
        return Plans.select(addressed, addressed.output().subList(0, width));
    }

    /** Tells whether the table is so small that it is best read whole. */
    boolean isSmall() {
        return source.estimatedRows().orElse(Long.MAX_VALUE) <= FEW_ROWS;
    }

    /** Computes aggregates that are whole numbers. NULL becomes 0. */
    long[] measure(Plan rows, List<Expr> aggregates) {
        List<Assignment> named =
                aggregates.stream().map(each -> Assignment.of("MEASURE", each)).toList();
        return workspace.query(new Plan.Aggregate(rows, List.of(), named)).toList().get(0).values().stream()
                .mapToLong(value -> value == null ? 0 : ((Number) value).longValue())
                .toArray();
    }

    /** Returns an aggregate of the rows for which a condition holds. */
    static Expr.Aggregate over(Expr condition, String function, Expr... arguments) {
        return ((Expr.Aggregate) Functions.call(function, arguments)).withFilter(condition);
    }

    /** Tells whether another engine's rewrite has dropped the hidden columns of any row. */
    public boolean lostHiddenColumns() {
        Plan rows = addressed();
        int first = source.visibleFields();
        return first < width
                && workspace.count(Plans.filter(
                                rows, new Expr.IsNull(rows.output().get(first).reference())))
                        > 0;
    }

    /** Returns the columns in which no two rows are equal, if there are such, of a plan that is laid out as they are. */
    Optional<List<Column>> uniqueKey(Plan rows) {
        return key.filter(Key::unique).map(each -> pick(rows, each.ordinals()));
    }

    Counts append(Plan rows) {
        return new Counts(writer.insert(rows, key.map(Key::ordinals).orElse(List.of())), 0, 0);
    }

    /** Deletes the rows at the addresses with which some held rows end. */
    void delete(Plan addressed) {
        List<Column> columns = addressed.output();
        deleted.add(Plans.select(addressed, columns.subList(columns.size() - 2, columns.size())));
    }

    /** Replaces every row that is not frozen. Frozen ones are written again without their state, whose form may be old. */
    public Counts overwrite(Plan rows, Optional<Plan> backfill) {
        boolean empty = source.table().snapshot().isEmpty();
        long replaced = empty ? 0 : workspace.count(addressed());
        writer.deleteAll();
        long backfilled = 0;
        if (!region.isEmpty()) {
            Plan frozen = region.inside(backfill.orElseGet(() -> Plan.Scan.of(TableSource.of(source.table()))));
            List<Assignment> noState = rows.output().subList(source.visibleFields(), width).stream()
                    .map(column -> Assignment.of(column.name(), Exprs.nullOf(column.type())))
                    .toList();
            long kept = append(Plans.extend(frozen, noState)).inserted();
            backfilled = empty ? kept : 0;
        }
        return new Counts(append(rows).inserted() + backfilled, 0, replaced);
    }

    public IcebergTable stage(Map<String, String> summary) {
        if (!deleted.isEmpty()) {
            writer.delete(Plans.unionAll(deleted));
        }
        return writer.stage(summary);
    }
}
