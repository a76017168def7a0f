package dev.firn.dynamic.internal.refresh;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.delta.TieBreaking;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Materialized;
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
import java.util.Objects;
import java.util.Optional;

/** The rows of a dynamic table, and one refresh's change to them. Rows have the visible columns, then the hidden ones. */
final class StoredRows {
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
    record Counts(long inserted, long updated, long deleted) {
        static final Counts NONE = new Counts(0, 0, 0);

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

    static List<Column> pick(Plan rows, List<Integer> ordinals) {
        List<Column> columns = rows.output();
        return ordinals.stream().map(columns::get).toList();
    }

    /** Returns the stored rows that are not frozen, each followed by its address. */
    Plan addressed() {
        return region.outside(Plan.Scan.of(source));
    }

    /** Drops the addresses. */
    Plan values(Plan addressed) {
        return Plans.select(addressed, addressed.output().subList(0, width));
    }

    long count(Plan rows) {
        Plan total = new Plan.Aggregate(rows, List.of(), List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        return (Long)
                Objects.requireNonNull(workspace.query(total).toList().get(0).get(0));
    }

    /** Tells whether another engine's rewrite has dropped the hidden columns of any row. */
    boolean lostHiddenColumns() {
        Plan rows = addressed();
        int first = source.visibleFields();
        return first < width
                && count(Plans.filter(
                                rows, new Expr.IsNull(rows.output().get(first).reference())))
                        > 0;
    }

    /** Finds, with their addresses, exactly as many copies of each row as are given; nothing if some are not there. */
    Optional<Materialized> locate(Plan rows) {
        Plan given = Plans.renamed(rows);
        Assignment copies = Assignment.of("COPIES", Functions.call("COUNT"));
        Plan wanted = new Plan.Aggregate(given, given.output(), List.of(copies));
        Plan stored = addressed();
        List<Column> values = values(stored).output();
        Plan matches = new Plan.Join(
                Plan.JoinKind.INNER,
                Plans.filter(stored, ChangedKeys.range(given, values, workspace)),
                wanted,
                ChangedKeys.same(values, given.output()));
        Plan numbered = TieBreaking.numbered(matches, values);
        Expr needed = new Expr.Comparison(
                Expr.Operator.LESS_OR_EQUAL,
                last(numbered).reference(),
                copies.column().reference());
        Materialized found = workspace.materialize(Plans.select(Plans.filter(numbered, needed), stored.output()));
        return found.rowCount() == count(rows) ? Optional.of(found) : Optional.empty();
    }

    private static Column last(Plan rows) {
        return rows.output().get(rows.output().size() - 1);
    }

    boolean isUnique() {
        return key.filter(Key::unique).isPresent();
    }

    /** Keeps the rows that equal none of some others in their values. Either may come with addresses. */
    Plan absent(Plan rows, Plan others) {
        return new Plan.Join(
                Plan.JoinKind.ANTI,
                rows,
                others,
                ChangedKeys.same(values(rows).output(), values(others).output()));
    }

    /** Puts new rows in the place of stored ones, which come with their addresses. A row that is in both stays. */
    Counts replace(Plan old, Plan fresh) {
        boolean unique = isUnique();
        List<Column> oldValues = new ArrayList<>(values(old).output());
        Plan oldCopies = unique ? old : TieBreaking.numbered(old, oldValues);
        Plan freshCopies = unique ? fresh : TieBreaking.numbered(fresh, fresh.output());
        if (!unique) {
            oldValues.add(last(oldCopies));
        }
        Expr same = ChangedKeys.same(oldValues, freshCopies.output());
        Plan removed = Plans.select(new Plan.Join(Plan.JoinKind.ANTI, oldCopies, freshCopies, same), old.output());
        Plan added = Plans.select(new Plan.Join(Plan.JoinKind.ANTI, freshCopies, oldCopies, same), fresh.output());
        return change(workspace.materialize(removed), Plans.renamed(added));
    }

    Counts append(Plan rows) {
        return new Counts(writer.insert(rows, key.map(Key::ordinals).orElse(List.of())), 0, 0);
    }

    /** Deletes stored rows, which come with their addresses, and adds others. */
    Counts change(Materialized removed, Plan added) {
        Plan gone = removed.scan();
        long updated = 0;
        if (removed.rowCount() > 0) {
            updated = kept(gone, added);
            deleted.add(Plans.select(gone, gone.output().subList(width, width + 2)));
        }
        return new Counts(append(added).inserted() - updated, updated, removed.rowCount() - updated);
    }

    /** Replaces every row that is not frozen. Frozen ones are written again without their state, whose form may be old. */
    Counts overwrite(Plan rows, Optional<Plan> backfill) {
        boolean empty = source.table().snapshot().isEmpty();
        long replaced = empty ? 0 : count(addressed());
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

    private long kept(Plan removed, Plan added) {
        return key.filter(Key::unique)
                .map(Key::ordinals)
                .map(ordinals -> count(new Plan.Join(
                        Plan.JoinKind.SEMI,
                        removed,
                        added,
                        ChangedKeys.same(pick(removed, ordinals), pick(added, ordinals)))))
                .orElse(0L);
    }

    IcebergTable stage(Map<String, String> summary) {
        if (!deleted.isEmpty()) {
            writer.delete(Plans.unionAll(deleted));
        }
        return writer.stage(summary);
    }
}
