package dev.firn.sql.internal.function.general;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Expr.Operator;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Functions that choose among their arguments. */
public final class ConditionalFunctions {
    public static final List<SqlFunction> ALL = List.of(
            scalar("CASE WHEN(condition, result [, ...])", "", ConditionalFunctions::searched),
            scalar("CASE OF(subject, candidate, result [, ...])", "", c -> matched(c, Operator.EQUAL)),
            scalar(
                    "IFF(condition, then, else)",
                    "`then` if the condition is true, else `else`.",
                    ConditionalFunctions::searched),
            scalar(
                    "DECODE(subject, candidate, result [, ...])",
                    "The result after the first equal candidate, else the last odd argument. NULL matches NULL.",
                    c -> matched(c, Operator.NOT_DISTINCT)),
            scalar("COALESCE(value [, ...])", "The first value that is not NULL.", ConditionalFunctions::coalesce)
                    .onTrino("coalesce(#*, NULL)"),
            scalar("NVL/IFNULL(value, fallback)", "The fallback if the value is NULL.", ConditionalFunctions::coalesce)
                    .onTrino("coalesce(#*)"),
            scalar(
                    "NVL2(value, then, else)",
                    "`then` if the value is not NULL, else `else`.",
                    c -> c.call("IFF", Exprs.isNotNull(c.value(0)), c.value(1), c.value(2))),
            scalar("NULLIF(a, b)", "NULL if the two are equal, else `a`.", ConditionalFunctions::nullIf),
            scalar("NULLIFZERO(number)", "NULL for zero.", c -> c.call("NULLIF", c.number(0), Exprs.of(0))),
            scalar(
                    "ZEROIFNULL(number)",
                    "Zero for NULL.",
                    c -> c.call("COALESCE", c.number(0), new Expr.Constant(0L, SqlType.integer(1)))),
            scalar("GREATEST(value [, ...])", "The largest value; NULL if any is NULL.", c -> strict(c, "greatest"))
                    .limitedOnTrino("not of a VARIANT"),
            scalar("LEAST(value [, ...])", "The smallest value; NULL if any is NULL.", c -> strict(c, "least"))
                    .limitedOnTrino("not of a VARIANT"),
            scalar(
                            "GREATEST_IGNORE_NULLS(value [, ...])",
                            "The largest value that is not NULL.",
                            c -> extreme(c, "greatest", c.unify(c.values())))
                    .limitedOnTrino("not of a VARIANT"),
            scalar(
                            "LEAST_IGNORE_NULLS(value [, ...])",
                            "The smallest value that is not NULL.",
                            c -> extreme(c, "least", c.unify(c.values())))
                    .limitedOnTrino("not of a VARIANT"));

    private ConditionalFunctions() {}

    private static Expr searched(Invocation c) {
        return choice(c, c.values(), condition -> c.coerce(condition, SqlType.BOOLEAN));
    }

    private static Expr matched(Invocation c, Operator operator) {
        return Exprs.let(
                c.value(0),
                subject -> choice(c, c.values().subList(1, c.count()), other -> c.compare(operator, subject, other)));
    }

    /** Builds a CASE. The branches are pairs of a test and a result, optionally followed by the ELSE result. */
    private static Expr choice(Invocation c, List<Expr> branches, UnaryOperator<Expr> test) {
        List<Expr> conditions = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (int i = 0; i + 1 < branches.size(); i += 2) {
            conditions.add(test.apply(branches.get(i)));
            results.add(branches.get(i + 1));
        }
        results.add(branches.size() % 2 == 1 ? branches.get(branches.size() - 1) : Exprs.nullOf(SqlType.NULL));
        List<Expr> unified = c.unify(results);
        Expr otherwise = unified.get(conditions.size());
        return new Expr.Case(conditions, unified.subList(0, conditions.size()), otherwise, otherwise.type());
    }

    private static Expr coalesce(Invocation c) {
        List<Expr> values = c.unify(c.values());
        return c.sql(values.get(0).type(), "coalesce(#*)", values.toArray(Expr[]::new));
    }

    private static Expr nullIf(Invocation c) {
        return Exprs.let(
                c.value(0),
                value -> Exprs.when(c.compare(Operator.EQUAL, value, c.value(1)), Exprs.nullOf(value.type()), value));
    }

    private static Expr strict(Invocation c, String function) {
        return Exprs.let(c.unify(c.values()), values -> {
            Expr anyNull = Exprs.or(values.stream().map(Expr.IsNull::new).toList());
            return Exprs.when(anyNull, Exprs.nullOf(values.get(0).type()), extreme(c, function, values));
        });
    }

    private static Expr extreme(Invocation c, String function, List<Expr> values) {
        SqlType type = values.get(0).type();
        if (!type.isJson()) {
            // Trino's own function gives NULL for any NULL, and ignores NaN.
            boolean plain = !c.name().endsWith("NULLS") && type.kind() != SqlType.Kind.DOUBLE;
            return TrinoTemplates.translated(
                    c.sql(type, function + "(#*)", values.toArray(Expr[]::new)),
                    plain
                            ? function + "(#*)"
                            : "element_at(array_sort(filter(ARRAY[#*], x -> x IS NOT NULL)), "
                                    + (function.equals("least") ? "1)" : "-1)"));
        }
        Expr[] pairs = values.stream()
                .map(value -> c.sql(type, "CASE WHEN #2 IS NOT NULL THEN [#1, #2] END", c.sortable(value), value))
                .toArray(Expr[]::new);
        return c.sql(type, function + "(#*)[2]", pairs);
    }
}
