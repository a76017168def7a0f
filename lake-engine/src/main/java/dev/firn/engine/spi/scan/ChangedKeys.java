package dev.firn.engine.spi.scan;

import dev.firn.api.Row;
import dev.firn.api.SqlType;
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
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The key values of the rows that a change touches, for restricting other scans to those keys. Iceberg tables have no
 * indexes, and DuckDB skips no data for a null-safe join, so the keys' ranges also go into the scans as filters.
 */
public final class ChangedKeys {
    private static final Set<SqlType.Kind> RANGED = EnumSet.of(
            SqlType.Kind.INTEGER,
            SqlType.Kind.DECIMAL,
            SqlType.Kind.VARCHAR,
            SqlType.Kind.DATE,
            SqlType.Kind.TIMESTAMP_NTZ,
            SqlType.Kind.TIMESTAMP_LTZ);

    /** The longest IN list that Iceberg checks against a file's bounds. */
    private static final int MAX_LISTED = 200;

    private final Workspace workspace;
    private final boolean matchesNull;
    private final Map<List<Integer>, ChangedKeys> parts = new HashMap<>();
    private Plan keys;

    /** The number of keys; then, for each column of a ranged type, its least and greatest value and its number of values. */
    private @Nullable Row measures;

    private ChangedKeys(Plan keys, boolean matchesNull, Workspace workspace) {
        this.keys = keys;
        this.matchesNull = matchesNull;
        this.workspace = workspace;
    }

    private Row measures() {
        if (measures == null) {
            measures = measure();
        }
        return measures;
    }

    private Row measure() {
        Plan source = Plans.renamed(keys);
        List<Assignment> wanted = new ArrayList<>(List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        for (Column column : ranged(source.output())) {
            for (String measure : List.of("MIN", "MAX", "COUNT")) {
                wanted.add(Assignment.of(measure, Functions.call(measure, column.reference())));
            }
        }
        return workspace
                .query(new Plan.Aggregate(source, List.of(), wanted))
                .toList()
                .get(0);
    }

    /** Takes rows whose columns are all key columns, and which may repeat. Nothing runs until the keys are needed. */
    public static ChangedKeys of(Plan rows, Workspace workspace) {
        return new ChangedKeys(rows, true, workspace);
    }

    /** As {@link #of}, for a join by {@code =}: a key that holds a NULL matches no row. */
    public static ChangedKeys nonNull(Plan rows, Workspace workspace) {
        Expr present = Exprs.and(rows.output().stream()
                .map(column -> new Expr.Not(new Expr.IsNull(column.reference())))
                .toList());
        return new ChangedKeys(Plans.filter(rows, present), false, workspace);
    }

    /** Returns the keys, which may repeat, as a plan that is cheap to run. Each call gives new columns. */
    public Plan rows() {
        if (!Materialized.isHeld(keys)) {
            keys = workspace.materialize(Plans.distinct(keys)).scan();
        }
        return Plans.renamed(keys);
    }

    /** Returns the keys without some of their columns. */
    public ChangedKeys at(List<Integer> indexes) {
        return parts.computeIfAbsent(
                indexes, kept -> new ChangedKeys(Plans.selectAt(rows(), kept), matchesNull, workspace));
    }

    public boolean isEmpty() {
        return (rows() instanceof Plan.Scan scan && scan.relation() instanceof Materialized held)
                ? held.rowCount() == 0
                : Objects.equals(measures().get(0), 0L);
    }

    /** Keeps the rows whose columns hold one of these keys. */
    public Plan restrict(Plan rows, List<Column> columns) {
        if (columns.isEmpty()) {
            return rows;
        }
        Plan wanted = rows();
        List<Column> ranged = ranged(wanted.output());
        List<Expr> terms = new ArrayList<>();
        for (Column key : wanted.output()) {
            Expr column = columns.get(terms.size()).reference();
            // DuckDB pushes a plain equality into its scan, but not a null-safe one.
            terms.add(
                    !matchesNull || (ranged.contains(key) && !hasNull(ranged.indexOf(key)))
                            ? Exprs.equal(column, key.reference())
                            : Exprs.notDistinct(column, key.reference()));
        }
        return new Plan.Join(Plan.JoinKind.SEMI, Plans.filter(rows, range(columns)), wanted, Exprs.and(terms));
    }

    private static List<Column> ranged(List<Column> columns) {
        return columns.stream().filter(ChangedKeys::isRanged).toList();
    }

    private static boolean isRanged(Column column) {
        return RANGED.contains(column.type().kind());
    }

    /** Returns the test that two lists of columns are equal by position, NULL included. */
    public static Expr same(List<Column> left, List<Column> right) {
        return Exprs.and(IntStream.range(0, left.size())
                .mapToObj(i ->
                        Exprs.notDistinct(left.get(i).reference(), right.get(i).reference()))
                .toList());
    }

    /** Returns a condition on the columns that holds wherever they equal, by position, one of the given rows. */
    public static Expr range(Plan rows, List<Column> columns, Workspace workspace) {
        List<Integer> kept = IntStream.range(0, columns.size())
                .filter(i -> isRanged(columns.get(i)) && isRanged(rows.output().get(i)))
                .boxed()
                .toList();
        return kept.isEmpty()
                ? Exprs.TRUE
                : new ChangedKeys(Plans.selectAt(rows, kept), true, workspace)
                        .range(kept.stream().map(columns::get).toList());
    }

    private Expr range(List<Column> columns) {
        List<Expr> terms = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            if (isRanged(keys.output().get(i))) {
                terms.add(within(columns.get(i), terms.size()));
            }
        }
        return Exprs.and(terms);
    }

    /**
     * As {@link #range}, but lists the values of a column that has few. A list also prunes the gaps between values, and
     * bucket partitions.
     */
    public static Expr among(Plan rows, List<Column> columns, Workspace workspace) {
        List<Expr> terms = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (!isRanged(column)) {
                continue;
            }
            Plan values = Plans.select(rows, List.of(rows.output().get(i)));
            List<Row> few = workspace
                    .query(new Plan.Sort(Plans.distinct(values), List.of(), OptionalLong.of(MAX_LISTED + 1), 0))
                    .toList();
            terms.add(few.size() > MAX_LISTED ? range(values, List.of(column), workspace) : listed(column, few));
        }
        return Exprs.and(terms);
    }

    private static Expr listed(Column column, List<Row> values) {
        List<Expr> present = values.stream()
                .filter(row -> row.get(0) != null)
                .map(row -> constant(row, 0))
                .toList();
        Expr in = present.isEmpty() ? Exprs.FALSE : new Expr.In(column.reference(), present);
        return present.size() == values.size() ? in : Exprs.or(in, new Expr.IsNull(column.reference()));
    }

    private boolean hasNull(int ranged) {
        return !Objects.equals(measures().get(3 + 3 * ranged), measures().get(0));
    }

    private Expr within(Column column, int ranged) {
        int first = 1 + 3 * ranged;
        Expr value = column.reference();
        Expr between = measures().get(first) == null
                ? Exprs.FALSE
                : Exprs.and(
                        new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, value, constant(measures(), first)),
                        new Expr.Comparison(Expr.Operator.LESS_OR_EQUAL, value, constant(measures(), first + 1)));
        return hasNull(ranged) ? Exprs.or(between, new Expr.IsNull(value)) : between;
    }

    private static Expr constant(Row row, int index) {
        return new Expr.Constant(row.get(index), row.fields().get(index).type());
    }
}
