package dev.firn.sql.internal.function.family;

import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.plan.Expr;
import java.util.List;

/** Matching text against wildcards and regular expressions. */
public final class Patterns {
    public static final List<SqlFunction> ALL = List.of(
            scalar("LIKE(text, pattern [, escape])", "Matches `%` and `_`.", c -> like(c, "LIKE")),
            scalar("ILIKE(text, pattern [, escape])", "LIKE in any case.", c -> like(c, "ILIKE")));

    private Patterns() {}

    private static Expr like(Invocation c, String operator) {
        return c.count() == 2
                ? c.sql(BOOLEAN, "(#1 " + operator + " #2)", c.text(0), c.text(1))
                : c.sql(BOOLEAN, "(#1 " + operator + " #2 ESCAPE #3)", c.text(0), c.text(1), c.text(2));
    }
}
