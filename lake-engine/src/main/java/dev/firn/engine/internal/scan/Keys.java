package dev.firn.engine.internal.scan;

import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.warehouse.Materialized;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The keys that a change touches. Snapshots have no indexes and the warehouse prunes nothing on a null-safe join, so the
 * keys' ranges go into the scans as filters.
 */
public final class Keys {
    private static final Set<SqlType.Kind> RANGED = EnumSet.of(
            SqlType.Kind.INTEGER,
            SqlType.Kind.DECIMAL,
            SqlType.Kind.VARCHAR,
            SqlType.Kind.DATE,
            SqlType.Kind.TIMESTAMP_NTZ,
            SqlType.Kind.TIMESTAMP_LTZ);

    /** Iceberg checks no longer list against a file's bounds. */
    private static final int MAX_LISTED = 200;

    private final Materialized keys;
    private final Workspace workspace;

    private Keys(Materialized keys, Workspace workspace) {
        this.keys = keys;
        this.workspace = workspace;
    }

    /** Takes rows that are nothing but keys. */
    public static Keys of(Plan rows, Workspace workspace) {
        return new Keys(workspace.materialize(Plans.distinct(rows)), workspace);
    }

    public boolean isEmpty() {
        return keys.rowCount() == 0;
    }

    /** Keeps the rows whose columns hold one of these keys. */
    public Plan restrict(Plan rows, List<Column> columns) {
        if (columns.isEmpty()) {
            return rows;
        }
        Plan wanted = keys.scan();
        Plan near = Plans.filter(rows, range(wanted, columns, workspace));
        return new Plan.Join(Plan.JoinKind.SEMI, near, wanted, same(columns, wanted.output()));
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
        List<Column> ranged = new ArrayList<>();
        List<Assignment> measures = new ArrayList<>(List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        Plan source = Plans.renamed(rows);
        for (int i = 0; i < columns.size(); i++) {
            if (RANGED.contains(columns.get(i).type().kind())) {
                ranged.add(columns.get(i));
                for (String measure : List.of("MIN", "MAX", "COUNT")) {
                    measures.add(Assignment.of(
                            measure,
                            Functions.call(measure, source.output().get(i).reference())));
                }
            }
        }
        if (ranged.isEmpty()) {
            return Exprs.TRUE;
        }
        Row found = workspace
                .query(new Plan.Aggregate(source, List.of(), measures))
                .toList()
                .get(0);
        return Exprs.and(IntStream.range(0, ranged.size())
                .mapToObj(i -> within(ranged.get(i), found, 1 + 3 * i))
                .toList());
    }

    /** As {@link #range}, and narrower for a column that takes few values: a list also prunes gaps and buckets. */
    public static Expr among(Plan rows, List<Column> columns, Workspace workspace) {
        List<Expr> terms = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (!RANGED.contains(column.type().kind())) {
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

    private static Expr within(Column column, Row measures, int first) {
        Expr value = column.reference();
        Expr between = measures.get(first) == null
                ? Exprs.FALSE
                : Exprs.and(
                        new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, value, constant(measures, first)),
                        new Expr.Comparison(Expr.Operator.LESS_OR_EQUAL, value, constant(measures, first + 1)));
        return Objects.equals(measures.get(first + 2), measures.get(0))
                ? between
                : Exprs.or(between, new Expr.IsNull(value));
    }

    private static Expr constant(Row row, int index) {
        return new Expr.Constant(row.get(index), row.fields().get(index).type());
    }
}
