package dev.firn.refresh;

import static dev.firn.refresh.Column.D;
import static dev.firn.refresh.Column.F;
import static dev.firn.refresh.Column.J;
import static dev.firn.refresh.Column.K;
import static dev.firn.refresh.Column.V;
import static dev.firn.refresh.Column.X;
import static dev.firn.refresh.Dialect.either;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operators of random queries. Each draws its keys, conditions and columns from those that its inputs have. */
final class Shapes {
    /** Fills a draft's select list, and returns the query's text. */
    interface Shape extends Function<QueryDraft, String> {}

    private static final List<List<Shape>> FAMILIES = Stream.of(
                    groups(), JoinShapes.all(), SubqueryShapes.all(), windows(), rowWise(), sets())
            .map(Stream::toList)
            .toList();

    static final List<Shape> ALL = FAMILIES.stream().flatMap(List::stream).toList();

    private Shapes() {}

    /** The earlier families, whose rules have more cases, are likelier. */
    static Shape draw(Random random) {
        return Events.pick(
                random, FAMILIES.get(Events.pick(random, List.of(0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5))));
    }

    private static Stream<Shape> rowWise() {
        return Stream.of(
                d -> d.pass("x").from("@0 x WHERE " + d.condition("x") + " OR " + d.condition("x")),
                d -> limit(d, ""),
                d -> limit(d, " OFFSET " + d.pick("1", "3")),
                d -> {
                    d.pass("x").someKeys("x").forEach(key -> d.with(key, key.expression("x")));
                    return d.from("@0 x");
                },
                d -> d.pass("x")
                        .from("@0 x, epoch e WHERE "
                                + either("DATEADD(DAY, 5 * x.K, e.began) %s CURRENT_TIMESTAMP", "5 * x.K %s e.days")
                                        .replace("%s", d.pick("<=", ">"))),
                Shapes::limitOfMany,
                Shapes::flatten,
                // The cast fails on a row that came and went between two refreshes.
                d -> d.pass("x")
                        .with(V, "n.V")
                        .from("@0 x JOIN (SELECT K, CAST(note AS INT) AS V FROM b) n ON x.K = n.K"));
    }

    private static String flatten(QueryDraft d) {
        boolean outer = d.oneIn(3);
        String array = d.columns("x").contains(J)
                ? either("x.J", "CASE JSON_TYPE(x.J) WHEN 'array' THEN x.J END")
                : either("ARRAY_CONSTRUCT(x.K, 2)", "JSON_ARRAY(x.K, 2)");
        return d.pass("x")
                .with(V, either("e.value::INT + e.index", "e.value + e.key"))
                .from("@0 x"
                        + either(
                                ", LATERAL FLATTEN(INPUT => " + array + ", MODE => 'ARRAY', OUTER => " + outer + ") e",
                                (outer ? " LEFT" : "") + " JOIN JSON_EACH(" + array + ") e"));
    }

    private static Stream<Shape> groups() {
        return Stream.concat(
                Stream.of(Aggregates.values()).map(kind -> d -> group(d, kind)),
                Stream.of(
                        d -> {
                            anyKind(d).fill(d);
                            return d.from("@0 x" + (d.oneIn(2) ? "" : " WHERE " + d.condition("x")));
                        },
                        d -> group(d, anyKind(d)) + " HAVING " + Aggregates.exact(d, K, "x") + d.pick(" > 1", " <= 2"),
                        d -> group(d, Aggregates.COUNTS_AND_SUMS) + " HAVING SUM(x.K) > (SELECT "
                                + d.pick("MIN(y.K)", "AVG(y.K)") + " FROM @1 y)",
                        d -> {
                            d.passExact();
                            d.select.remove(X);
                            return "SELECT DISTINCT " + d.selectList() + " FROM @0 x";
                        },
                        Shapes::groupingSets,
                        d -> byDimension(d, Aggregates.COUNTS_AND_SUMS),
                        d -> byDimension(d, anyKind(d)) + (d.oneIn(2) ? "" : " HAVING COUNT(*) > 1")));
    }

    /** Aggregates one input by a key of another, and maybe by one of its own. */
    private static String byDimension(QueryDraft d, Aggregates kind) {
        List<String> keys = new ArrayList<>();
        for (Column key : d.someKeys("x", "y")) {
            keys.add(key.of(keys.isEmpty() ? "y" : "x"));
            d.with(key, keys.get(keys.size() - 1));
        }
        kind.fill(d);
        return d.from("@0 x JOIN @1 y ON " + d.match("x", "y") + " GROUP BY " + String.join(", ", keys));
    }

    private static Aggregates anyKind(QueryDraft d) {
        return d.oneIn(3) ? Aggregates.COUNTS_AND_SUMS : d.pick(List.of(Aggregates.values()));
    }

    private static String group(QueryDraft d, Aggregates kind) {
        List<String> keys = new ArrayList<>();
        for (Column key : d.someKeys("x")) {
            keys.add(d.oneIn(5) ? key.expression("x") : key.of("x"));
            if (!d.oneIn(6)) {
                d.with(key, keys.get(keys.size() - 1));
            }
        }
        kind.fill(d);
        return d.from("@0 x GROUP BY " + String.join(", ", keys));
    }

    /** SQLite gets a query for each set. */
    private static String groupingSets(QueryDraft d) {
        List<Column> keys = d.someKeys("x");
        List<Column> first = keys.subList(0, 1);
        List<Column> last = keys.subList(keys.size() - 1, keys.size());
        boolean rollup = d.oneIn(2);
        List<List<Column>> sets = rollup
                ? Stream.of(keys, first, List.<Column>of()).distinct().toList()
                : List.of(first, last, d.oneIn(2) ? keys : List.of());
        keys.forEach(key -> d.with(key, key.of("x")));
        boolean marked = d.select.putIfAbsent(V, "GROUPING(" + list(first) + ")") == null;
        anyKind(d).fill(d);
        String firn = d.from("@0 x GROUP BY "
                + (rollup
                        ? "ROLLUP (" + list(keys) + ")"
                        : sets.stream()
                                .map(Shapes::list)
                                .collect(Collectors.joining("), (", "GROUPING SETS ((", "))"))));
        List<String> branches = new ArrayList<>();
        for (List<Column> set : sets) {
            keys.forEach(key -> d.with(key, set.contains(key) ? key.of("x") : "NULL"));
            if (marked) {
                d.with(V, set.containsAll(first) ? "0" : "1");
            }
            branches.add(d.from(set.isEmpty() ? "@0 x" : "@0 x GROUP BY " + list(set)));
        }
        // SQLite must see an aggregate to give the set without keys its one row.
        return either(
                firn,
                branches.stream()
                        .map(branch -> "SELECT " + names(d) + " FROM (SELECT COUNT(*), " + branch.substring(7) + ")")
                        .collect(Collectors.joining(" UNION ALL ")));
    }

    private static String list(List<Column> keys) {
        return keys.stream().map(key -> key.of("x")).collect(Collectors.joining(", "));
    }

    private static String names(QueryDraft d) {
        return d.select.keySet().stream().map(Column::name).collect(Collectors.joining(", "));
    }

    private static Stream<Shape> windows() {
        return Stream.of(
                d -> d.with(V, d.pick("ROW_NUMBER()", "NTILE(3)") + over(d, d.passExact(), ""))
                        .from("@0 x"),
                d -> d.pass("x")
                        .with(V, d.pick("RANK()", "DENSE_RANK()") + over(d, d.someKeys("x"), ""))
                        .from("@0 x"),
                d -> {
                    List<Column> order = d.passExact();
                    Column value = d.pick(order);
                    String call = d.pick("LAG(", "LEAD(") + value.of("x") + d.pick(")", ")", ", 2)");
                    if (d.oneIn(3)) {
                        return d.with(X, "LAG(" + d.key("x").of("x") + ")" + over(d, d.someKeys("x"), ""))
                                .from("@0 x");
                    }
                    return d.with(value, call + over(d, order, "")).from("@0 x");
                },
                d -> running(d, "UNBOUNDED PRECEDING AND CURRENT ROW"),
                d -> running(d, d.pick("1 PRECEDING AND CURRENT ROW", "2 PRECEDING AND 1 FOLLOWING")),
                d -> d.pass("x")
                        .with(V, "SUM(x.K)" + over(d, d.someKeys("x"), d.pick("", " RANGE UNBOUNDED PRECEDING")))
                        .from("@0 x"),
                d -> {
                    Column value = d.orderedKey("x");
                    String function = List.of(K, V, D, F).contains(value) ? d.pick("SUM(", "MIN(") : "MAX(";
                    return d.pass("x")
                            .with(V, "COUNT(*)" + over(d, List.of(), ""))
                            .with(value, function + value.of("x") + ")" + over(d, List.of(), ""))
                            .from("@0 x");
                },
                d -> firstRows(d, "ROW_NUMBER()" + over(d, d.passExact(), ""), d.pick(" = 1", " = 1", " <= 2", " = 2")),
                d -> firstRows(d.pass("x"), d.pick("RANK()", "DENSE_RANK()") + over(d, d.someKeys("x"), ""), " <= 2"));
    }

    private static String over(QueryDraft d, List<Column> order, String frame) {
        return " OVER (" + (d.oneIn(8) ? "" : "PARTITION BY " + list(d.someKeys("x")))
                + (order.isEmpty() ? "" : " ORDER BY " + d.order("x", order)) + frame + ")";
    }

    private static String running(QueryDraft d, String frame) {
        List<Column> order = d.passExact();
        Column value =
                order.stream().filter(List.of(K, V, D)::contains).findFirst().orElseThrow();
        String call = d.pick("SUM(", "SUM(", "MAX(") + value.of("x") + ")";
        return d.with(value == K ? V : value, call + over(d, order, " ROWS BETWEEN " + frame))
                .from("@0 x");
    }

    private static String firstRows(QueryDraft d, String rank, String test) {
        if (d.oneIn(4)) {
            d.with(V, rank);
        }
        String nested = "SELECT " + names(d) + " FROM (SELECT " + d.selectList() + ", " + rank
                + " AS place FROM @0 x) WHERE place" + test;
        return d.oneIn(3) ? nested : either(d.from("@0 x QUALIFY " + rank + test), nested);
    }

    private static String limit(QueryDraft d, String offset) {
        String order = d.order("x", d.passExact());
        return d.from("@0 x ORDER BY " + order + " LIMIT " + d.pick("1", "2", "3", "5", "12") + offset);
    }

    /** Each row comes 121 times, so that one delete uses up the rows that a LIMIT keeps in reserve. */
    private static String limitOfMany(QueryDraft d) {
        List<Column> order = d.passExact();
        String digits = "(SELECT column1 FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (9)))";
        return d.with(V, "n.column1")
                .from("@0 x, " + digits + " n, " + digits + " m ORDER BY " + d.order("x", order) + ", n.column1 LIMIT "
                        + d.pick("3", "125", "2 OFFSET 120"));
    }

    private static Stream<Shape> sets() {
        return Stream.of("UNION ALL", "UNION", "EXCEPT", "INTERSECT").map(operator -> d -> {
            List<Column> columns =
                    new ArrayList<>(operator.startsWith("UNION") ? d.keys("x", "y") : d.someKeys("x", "y"));
            columns.add(K);
            columns.forEach(column -> d.with(column, column.of("x")));
            String left = d.from("@0 x");
            columns.forEach(column -> d.with(column, column.of("y")));
            return left + " " + operator + " " + d.with(K, d.integer("y")).from("@1 y");
        });
    }
}
