package dev.firn.sql.internal.function.family;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.plan.Expr;
import java.util.List;

/** Functions on text. */
public final class Strings {
    public static final List<SqlFunction> ALL = List.of(
            scalar("CONCAT/||(text [, ...])", "Joins strings; NULL if any is NULL.", Strings::concat),
            scalar("LENGTH/LEN(text)", "The number of characters.", c -> c.sql(BIGINT, "length(#1)", c.text(0))),
            scalar("UPPER(text)", "Upper case.", c -> c.sql(VARCHAR, "upper(#1)", c.text(0))),
            scalar("LOWER(text)", "Lower case.", c -> c.sql(VARCHAR, "lower(#1)", c.text(0))),
            scalar("LIKE(text, pattern [, escape])", "Matches `%` and `_`.", c -> like(c, "LIKE")),
            scalar("ILIKE(text, pattern [, escape])", "LIKE in any case.", c -> like(c, "ILIKE")),
            scalar(
                    "SPLIT_PART(text, separator, n)",
                    "The n-th part, counted from the end when negative; empty when there is none.",
                    c -> c.sql(
                            VARCHAR,
                            "CASE WHEN #1 IS NULL OR #2 IS NULL OR #3 IS NULL THEN NULL"
                                    + " WHEN #2 = '' THEN CASE WHEN #3 BETWEEN -1 AND 1 THEN #1 ELSE '' END"
                                    + " ELSE split_part(#1, #2, CASE WHEN #3 = 0 THEN 1 ELSE #3 END) END",
                            c.text(0),
                            c.text(1),
                            c.integer(2))));

    private Strings() {}

    private static Expr concat(Invocation c) {
        Expr joined = c.text(0);
        for (int i = 1; i < c.count(); i++) {
            joined = c.sql(VARCHAR, "(#1 || #2)", joined, c.text(i));
        }
        return joined;
    }

    private static Expr like(Invocation c, String operator) {
        return c.count() == 2
                ? c.sql(BOOLEAN, "(#1 " + operator + " #2)", c.text(0), c.text(1))
                : c.sql(BOOLEAN, "(#1 " + operator + " #2 ESCAPE #3)", c.text(0), c.text(1), c.text(2));
    }
}
