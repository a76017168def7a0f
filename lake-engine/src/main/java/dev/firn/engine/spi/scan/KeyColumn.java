package dev.firn.engine.spi.scan;

import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Comparators;

/**
 * What is known of the values in one column of some keys.
 *
 * @param values all of them but NULL, in order and once each; or only the least and the greatest
 * @param complete whether the values are all there
 */
record KeyColumn(List<Expr> values, boolean complete, boolean hasNull) {
    /** The most text that is brought into memory for one list of keys. */
    private static final int MOST_CHARACTERS = 4 << 20;

    private static final Set<SqlType.Kind> RANGED = EnumSet.of(
            SqlType.Kind.INTEGER,
            SqlType.Kind.DECIMAL,
            SqlType.Kind.VARCHAR,
            SqlType.Kind.DATE,
            SqlType.Kind.TIMESTAMP_NTZ,
            SqlType.Kind.TIMESTAMP_LTZ);

    /** Tells whether a column has a type whose values are measured. */
    static boolean isRanged(Column column) {
        return RANGED.contains(column.type().kind());
    }

    /** Has the warehouse find the range of each column of some rows. */
    static List<KeyColumn> ranges(Plan rows, Workspace workspace) {
        Plan source = Plans.renamed(rows);
        List<Assignment> wanted = new ArrayList<>(List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        for (Column column : source.output()) {
            for (String measure : List.of("MIN", "MAX", "COUNT")) {
                wanted.add(Assignment.of(measure, Functions.call(measure, column.reference())));
            }
        }
        Row row = workspace
                .query(new Plan.Aggregate(source, List.of(), wanted))
                .toList()
                .get(0);
        List<KeyColumn> columns = new ArrayList<>();
        for (int at = 1; at < wanted.size(); at += 3) {
            List<Expr> ends = row.get(at) == null ? List.of() : List.of(constant(row, at), constant(row, at + 1));
            columns.add(new KeyColumn(ends, ends.isEmpty(), !Objects.equals(row.get(at + 2), row.get(0))));
        }
        return columns;
    }

    /** Lists the values of each column of a plan; nothing if it has more rows than this, or too much text. */
    static Optional<List<KeyColumn>> listed(Plan plan, int most, Workspace workspace) {
        List<Row> all = new ArrayList<>();
        long characters = 0;
        try (Rows rows = workspace.query(plan)) {
            for (Row row : rows) {
                all.add(row);
                for (Object value : row.values()) {
                    characters += value instanceof String text ? text.length() : 0;
                }
                if (all.size() > most || characters > MOST_CHARACTERS) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(IntStream.range(0, plan.output().size())
                .mapToObj(i -> of(all, i))
                .toList());
    }

    private static KeyColumn of(List<Row> rows, int index) {
        SortedMap<Object, Expr> values = new TreeMap<>(KeyColumn::compare);
        boolean hasNull = false;
        for (Row row : rows) {
            Object value = row.get(index);
            if (value == null) {
                hasNull = true;
            } else {
                values.put(value, constant(row, index));
            }
        }
        return new KeyColumn(List.copyOf(values.values()), true, hasNull);
    }

    /** Orders values of a ranged type as the warehouse does, which is by code points for text. */
    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        return left instanceof String text
                ? Comparators.charSequences().compare(text, (String) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    private static Expr constant(Row row, int index) {
        return new Expr.Constant(row.get(index), row.fields().get(index).type());
    }

    /** Returns the condition that a column is within the values' range. */
    Expr range(Column column) {
        Expr value = column.reference();
        return orNull(
                column,
                () -> Exprs.and(
                        new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, value, values.get(0)),
                        new Expr.Comparison(Expr.Operator.LESS_OR_EQUAL, value, values.get(values.size() - 1))));
    }

    /** Returns the condition that a column has one of the values, which must be complete. */
    Expr list(Column column) {
        return orNull(column, () -> new Expr.In(column.reference(), values));
    }

    private Expr orNull(Column column, Supplier<Expr> present) {
        Expr isNull = new Expr.IsNull(column.reference());
        if (values.isEmpty()) {
            return hasNull ? isNull : Exprs.FALSE;
        }
        return hasNull ? Exprs.or(present.get(), isNull) : present.get();
    }
}
