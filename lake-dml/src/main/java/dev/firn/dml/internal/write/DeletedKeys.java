package dev.firn.dml.internal.write;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.ancestry.Ancestry;
import dev.firn.catalog.spi.ancestry.Ancestry.Mark;
import dev.firn.catalog.spi.ancestry.DeletedKeyTables;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The keys that ordered upserts have deleted from a table, so that an older change that arrives late does not bring
 * its row back. One upsert reads them and adds to them. A stored row has the key, the ordering value of the delete, and the
 * {@link #STAMP} of its upsert.
 */
final class DeletedKeys {
    private static final List<String> STAMP = List.of("GENERATION", "SNAPSHOT", "SEQUENCE");

    private final IcebergTable table;
    private final List<Integer> ordinals;
    private final StatementContext context;
    private final Transaction transaction;
    private final DeletedKeyTables tables;
    private final CallSite site;
    private final List<Column> given;
    private final List<TableSource> sources = new ArrayList<>();
    private final List<Materialized> found = new ArrayList<>();
    private final long generation;

    /**
     * Looks up the keys of some changes.
     *
     * @param key ordinals of the table's columns, as is the ordering
     * @param values gives the column of the changes for such an ordinal
     */
    DeletedKeys(
            IcebergTable table,
            List<Integer> key,
            int ordering,
            Plan changes,
            Function<Integer, Column> values,
            StatementContext context) {
        this.table = table;
        this.ordinals = Stream.concat(
                        key.stream().distinct().sorted(Comparator.comparing(ordinal -> firstId(table, ordinal))),
                        Stream.of(ordering))
                .toList();
        this.given = ordinals.stream().map(values).toList();
        this.context = context;
        this.transaction = context.transaction();
        this.tables = DeletedKeyTables.of(transaction);
        this.site = context.binder().site(Position.NONE);
        Ancestry ancestry = Ancestries.of(transaction).ancestry(table);
        this.generation = tables.generations().current(table.owner(), ancestry);
        tables.list(table.owner()).stream()
                .filter(part -> part.definition().equals(columns()))
                .forEach(part -> sources.add(TableSource.of(transaction.tables().load(part))));
        sources.stream()
                .map(source -> context.workspace().materialize(read(source, changes, ancestry)))
                .filter(rows -> rows.rowCount() > 0)
                .forEach(found::add);
    }

    private DeletedKeyTables.Columns columns() {
        return new DeletedKeyTables.Columns(
                ordinals.stream().map(ordinal -> firstId(table, ordinal)).toList());
    }

    /** Returns the field id that a column had first, since a change of type may give it another. */
    private static int firstId(IcebergTable table, int ordinal) {
        NestedField field = table.metadata().schema().columns().get(ordinal);
        return Backfill.formerIds(field, table.metadata().properties()).stream().reduce(field.fieldId(), Math::min);
    }

    /** Leaves out the changes that are older than a delete of their key. */
    Plan withoutOlder(Plan changes) {
        return without(changes, Expr.Operator.LESS);
    }

    private Plan without(Plan changes, Expr.Operator comparison) {
        Plan rest = changes;
        for (Materialized rows : found) {
            Plan deleted = rows.scan();
            rest = new Plan.Join(
                    Plan.JoinKind.ANTI,
                    rest,
                    deleted,
                    Exprs.and(sameKey(deleted), compare(comparison, given.size() - 1, deleted)));
        }
        return rest;
    }

    private Expr sameKey(Plan deleted) {
        return Exprs.and(IntStream.range(0, given.size() - 1)
                .mapToObj(i -> compare(Expr.Operator.NOT_DISTINCT, i, deleted))
                .toList());
    }

    private Expr compare(Expr.Operator comparison, int index, Plan deleted) {
        Expr value = given.get(index).reference();
        Expr stored = deleted.output().get(index).reference();
        return site.compare(
                comparison,
                value,
                stored.type().kind() == value.type().kind() ? stored : site.cast(stored, value.type()));
    }

    /** Returns the stored deletes that have the key of a change, and that no overwrite or rollback has undone. */
    private Plan read(TableSource source, Plan changes, Ancestry ancestry) {
        Plan scan = Plan.Scan.of(source);
        int width = given.size() - 1;
        List<Column> stamp = scan.output().subList(given.size(), scan.output().size());
        Plan keys = Plans.select(changes, given.subList(0, width));
        Plan near = isCurrent(source)
                ? ChangedKeys.near(scan, scan.output().subList(0, width), keys, context.workspace())
                : scan;
        Expr current = Exprs.equal(stamp.get(0).reference(), Exprs.of(generation));
        Plan rows = new Plan.Join(Plan.JoinKind.SEMI, Plans.filter(near, current), keys, sameKey(scan));
        if (ancestry.isWhole()) {
            return rows;
        }
        List<Expr> takenBack = context.workspace().query(Plans.distinct(Plans.select(rows, stamp))).toList().stream()
                .map(row ->
                        new Mark((Long) Objects.requireNonNull(row.get(1)), (Long) Objects.requireNonNull(row.get(2))))
                .filter(mark -> !ancestry.holds(mark))
                .<Expr>map(mark -> Exprs.of(mark.snapshot()))
                .toList();
        return takenBack.isEmpty()
                ? rows
                : Plans.filter(rows, new Expr.Not(new Expr.In(stamp.get(1).reference(), takenBack)));
    }

    /** Tells whether keys are stored in the types that the table's columns have today. */
    private boolean isCurrent(TableSource source) {
        List<TableColumn> columns = table.columns();
        return IntStream.range(0, ordinals.size())
                .allMatch(i -> source.fields()
                        .get(i)
                        .type()
                        .equals(columns.get(ordinals.get(i)).type()));
    }

    /** Remembers deletes, once the upsert has staged its rows. */
    void add(Plan deletes, TargetTable target) {
        List<Assignment> values = new ArrayList<>();
        given.forEach(column -> values.add(Assignment.of("VALUE_" + (values.size() + 1), column.reference())));
        Materialized fresh = context.workspace()
                .materialize(new Plan.Project(without(deletes, Expr.Operator.LESS_OR_EQUAL), values));
        if (fresh.rowCount() == 0) {
            return;
        }
        IcebergTable changed = transaction.tables().load(table.owner());
        // The deletes need a snapshot of the table, by which a rollback can undo them.
        Mark mark = Ancestries.of(transaction)
                .mark(changed.version() == table.version() ? target.writer().stageEvenIfEmpty() : changed);
        List<Assignment> stamp = new ArrayList<>();
        for (long value : List.of(generation, mark.snapshot(), mark.sequence())) {
            stamp.add(Assignment.of(STAMP.get(stamp.size()), new Expr.Constant(value, SqlType.BIGINT)));
        }
        Plan rows = Plans.extend(fresh.scan(), stamp);
        TableWriter writer = new TableWriter(
                sources.stream().filter(this::isCurrent).findFirst().orElseGet(() -> create(rows)),
                transaction,
                context.workspace());
        writer.insert(rows);
        writer.stage();
    }

    private TableSource create(Plan rows) {
        List<TableColumn> columns = table.columns();
        List<TableColumn> stored = new ArrayList<>();
        for (Column column : rows.output()) {
            stored.add(TableColumn.of(
                    column.name(),
                    stored.size() < ordinals.size()
                            ? columns.get(ordinals.get(stored.size())).type()
                            : column.type()));
        }
        List<String> sortedBy = stored.subList(0, ordinals.size() - 1).stream()
                .filter(column -> column.type().isExact() || column.type().kind() == SqlType.Kind.VARCHAR)
                .map(TableColumn::name)
                .toList();
        TableSource source = TableSource.of(tables.create(table, columns(), stored, sortedBy));
        source.dependOnAllRows();
        return source;
    }

    /** Makes the commit fail if another changes what has been read here. */
    void requireUnchanged() {
        tables.generations().requireCurrent(table.owner());
        sources.forEach(source -> new TableWriter(source, transaction, context.workspace()).requireUnchanged());
        if (!sources.isEmpty() && transaction.tables().load(table.owner()).version() != table.version()) {
            Ancestries.of(transaction).requireNoRollback(table.owner());
        }
    }
}
