package dev.firn.sql.internal.function.aggregate;

import static dev.firn.sql.spi.function.SqlFunction.aggregate;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.numeric.Arithmetic;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.stream.Stream;

/** COUNT, SUM, AVG, MIN, MAX and the other everyday aggregates. */
public final class BasicAggregates {
    public static final Operation COUNT = Invocation.primitive("count");
    public static final Operation SUM = Invocation.primitive("sum");

    /** The GROUPING function. Its arguments are keys of the aggregation, not values of the input. */
    public static final Operation GROUPING = Invocation.primitive("grouping");

    private static final SqlType COUNT_TYPE = SqlType.integer(18);

    public static final List<SqlFunction> ALL = List.of(
            aggregate(
                    "COUNT([value, ...])",
                    "The number of rows, for `*`, or of rows in which no argument is NULL or JSON null.",
                    c -> count(c, c.distinct())),
            aggregate(
                    "COUNT_IF(condition)",
                    "The number of rows for which the condition is true; NULL when there are no rows at all.",
                    BasicAggregates::countIf),
            aggregate(
                    "SUM(number)",
                    "The sum; exact, with 38 digits, unless the argument is a FLOAT.",
                    BasicAggregates::sum),
            aggregate(
                    "AVG(number)",
                    "The mean. An exact one has six more digits of scale, or three over a window.",
                    c -> Arithmetic.divide(
                            c,
                            sum(c),
                            c.aggregate(COUNT_TYPE, "count", summand(c)),
                            c.over().isPresent() ? 3 : 6)),
            aggregate("MIN(value)", "The smallest value.", c -> extreme(c, "min")),
            aggregate("MAX(value)", "The largest value.", c -> extreme(c, "max")),
            aggregate(
                    "ANY_VALUE(value)",
                    "Some value of the group.",
                    c -> c.aggregate(c.type(0), "any_value", c.value(0))),
            aggregate(
                    "GROUPING/GROUPING_ID(key [, ...])",
                    "One bit for each key, set where the row's grouping set leaves it out.",
                    BasicAggregates::grouping));

    private BasicAggregates() {}

    /** Returns the least of some values as the warehouse orders them, which for JSON is by its text. */
    public static Expr least(Expr value) {
        return new Expr.Aggregate(Invocation.primitive("min"), List.of(value), value.type());
    }

    static Expr count(Invocation c, boolean distinct) {
        c.refuse(c.count() == 0 && c.distinct(), "needs a value after DISTINCT");
        Expr[] values = c.values().stream()
                .map(value -> value.type().kind() == SqlType.Kind.VARIANT
                        ? c.neutral().call("STRIP_NULL_VALUE", value)
                        : value)
                .map(value -> distinct ? c.groupable(value) : value)
                .toArray(Expr[]::new);
        if (values.length < 2) {
            return c.aggregate(new Expr.Aggregate(COUNT, List.of(values), distinct, List.of(), Exprs.TRUE, COUNT_TYPE));
        }
        Expr complete = Exprs.and(Stream.of(values).map(Exprs::isNotNull).toList());
        Expr row = TrinoTemplates.translated(DuckDbTemplates.sql(SqlType.VARCHAR, "row(#*)", values), "ROW(#*)");
        return c.aggregate(new Expr.Aggregate(COUNT, List.of(row), distinct, List.of(), complete, COUNT_TYPE));
    }

    private static Expr countIf(Invocation c) {
        Expr one = Exprs.when(c.as(0, SqlType.BOOLEAN), Exprs.of(1), Exprs.of(0));
        return c.cast(c.aggregate(SqlType.NUMBER, "sum", one), COUNT_TYPE);
    }

    static Expr summand(Invocation c) {
        return c.type(0).kind() == SqlType.Kind.VARCHAR ? c.as(0, SqlType.DOUBLE) : c.number(0);
    }

    private static Expr sum(Invocation c) {
        SqlType type = summand(c).type();
        return c.aggregate(
                type.isExact() ? SqlType.decimal(SqlType.MAX_PRECISION, type.scale()) : type, "sum", summand(c));
    }

    private static Expr extreme(Invocation c, String function) {
        return c.type(0).isJson()
                ? c.aggregate(c.type(0), "arg_" + function, c.value(0), c.sortable(c.value(0)))
                : c.aggregate(c.type(0), function, c.value(0));
    }

    private static Expr grouping(Invocation c) {
        c.refuse(c.over().isPresent() || c.distinct(), "takes neither OVER nor DISTINCT");
        return c.aggregate(COUNT_TYPE, "grouping", c.values().toArray(Expr[]::new));
    }
}
