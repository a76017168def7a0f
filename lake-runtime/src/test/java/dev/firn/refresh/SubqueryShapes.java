package dev.firn.refresh;

import static dev.firn.refresh.Column.K;
import static dev.firn.refresh.Column.V;
import static dev.firn.refresh.Dialect.either;

import dev.firn.refresh.Shapes.Shape;
import java.util.List;
import java.util.stream.Stream;

/** The {@link Shapes} that have a subquery in an expression, or a lateral one. */
final class SubqueryShapes {
    private SubqueryShapes() {}

    static Stream<Shape> all() {
        return Stream.of(
                d -> where(d, in(d, " IN ")),
                d -> where(d, in(d, " NOT IN ")),
                d -> where(d, exists(d)),
                d -> where(d, "NOT " + exists(d)),
                d -> where(d, d.condition("x") + " OR " + d.pick(exists(d), in(d, " IN "), in(d, " NOT IN "))),
                d -> where(
                        d,
                        exists(d) + d.pick(" AND NOT", " OR") + " EXISTS (SELECT 1 FROM @2 z WHERE " + d.match("z", "x")
                                + " AND " + d.comparison("z", "x") + ")"),
                d -> where(d, compared(d, "")),
                d -> where(d, compared(d, correlation(d))),
                d -> {
                    d.readTwice();
                    return where(
                            d,
                            d.pick(
                                    "x.K < (SELECT AVG(y.K) FROM @1 y" + correlation(d) + ")",
                                    "x.K > (SELECT AVG(y.K) FROM @1 y)",
                                    "x.K = (SELECT MAX(y.K) FROM @1 y)"));
                },
                d -> {
                    Column value = d.orderedKey("y");
                    return d.pass("x")
                            .with(value, scalar(d, value, d.oneIn(4) ? "" : correlation(d)))
                            .from("@0 x");
                },
                d -> d.pass("x")
                        .with(
                                V,
                                "CASE " + in(d, d.pick(" IN ", " NOT IN ")) + " WHEN TRUE THEN 1 WHEN FALSE THEN 0 END")
                        .from("@0 x"),
                d -> {
                    Column value = d.orderedKey("y");
                    String scalar = scalar(d, value, correlation(d));
                    return d.pass("x")
                            .with(value, either("m.n", scalar))
                            .from("@0 x" + either(", LATERAL " + scalar + " m (n)", ""));
                },
                SubqueryShapes::lateralGroups,
                SubqueryShapes::overFilteredJoin,
                d -> {
                    Column value = d.key("y");
                    return d.pass("x")
                            .with(
                                    value,
                                    "(SELECT " + value.of("y") + " FROM @1 y" + correlation(d) + " ORDER BY "
                                            + d.order("y", List.of(d.key("y"), value)) + " LIMIT 1)")
                            .from("@0 x");
                },
                d -> where(
                        d,
                        "EXISTS (SELECT 1 FROM @1 y" + correlation(d) + " AND y.K" + d.pick(" IN", " NOT IN")
                                + " (SELECT " + d.integer("z") + " FROM @2 z WHERE " + d.match("z", d.pick("x", "y"))
                                + "))"),
                d -> {
                    Column key = d.key("x", "y");
                    String match = d.match("y", "x");
                    return where(
                            d,
                            d.pick(
                                    "(x.K, %s) IN (SELECT y.K, %s FROM @1 y)".formatted(key.of("x"), key.of("y")),
                                    either(
                                            "x.K >= ALL (SELECT y.K FROM @1 y WHERE " + match + ")",
                                            "NOT EXISTS (SELECT 1 FROM @1 y WHERE " + match
                                                    + " AND (x.K >= y.K) IS NOT TRUE)")));
                },
                // The first term keeps the second from dividing by zero.
                d -> where(d, "x.K <> 0 AND 7 % x.K <= " + scalar(d, K, d.pick("", correlation(d)))));
    }

    /** The key of the subquery comes from a table of which few rows are wanted. */
    private static String overFilteredJoin(QueryDraft d) {
        List<Column> key = List.of(d.key("x", "y", "z"));
        String subquery = compared(d, " WHERE " + QueryDraft.equal(key, "y", d.pick("x", "z")));
        return d.pass("x", "z")
                .from("@0 x, @2 z WHERE " + QueryDraft.equal(key, "x", "z") + " AND " + d.integer("z")
                        + " IN (1, 2) AND " + subquery);
    }

    private static String lateralGroups(QueryDraft d) {
        Column key = d.key("x", "y");
        Column value = d.orderedKey("y");
        String select = "(SELECT y.K AS id, " + Aggregates.exact(d, value, "y") + " AS n";
        String join = d.pick(" JOIN ", " LEFT JOIN ");
        return d.pass("x")
                .with(K, "m.id")
                .with(value, "m.n")
                .from("@0 x" + join
                        + either(
                                "LATERAL " + select + " FROM @1 y WHERE " + key.of("y") + " = " + key.of("x")
                                        + " GROUP BY y.K) m ON TRUE",
                                select + ", " + key.of("y") + " AS link FROM @1 y GROUP BY y.K, 3) m ON m.link = "
                                        + key.of("x")));
    }

    private static String where(QueryDraft d, String condition) {
        return d.pass("x").from("@0 x WHERE " + condition);
    }

    private static String correlation(QueryDraft d) {
        return " WHERE " + d.match("y", "x")
                + d.pick("", "", "", " AND " + d.comparison("y", "x"), " AND " + d.condition("y"));
    }

    private static String exists(QueryDraft d) {
        return "EXISTS (SELECT 1 FROM @1 y" + correlation(d) + ")";
    }

    private static String in(QueryDraft d, String operator) {
        Column key = d.key("x", "y");
        return key.of("x") + operator + "(SELECT " + key.of("y") + " FROM @1 y"
                + d.pick(
                        "",
                        " WHERE " + d.condition("y"),
                        correlation(d),
                        " GROUP BY " + key.of("y") + " HAVING COUNT(*) > 1")
                + ")";
    }

    private static String scalar(QueryDraft d, Column value, String where) {
        return "(SELECT " + Aggregates.exact(d, value, "y") + " FROM @1 y" + where + ")";
    }

    private static String compared(QueryDraft d, String where) {
        Column value = d.orderedKey("x", "y");
        return value.of("x") + d.pick(" = ", " < ", " >= ") + scalar(d, value, where);
    }
}
