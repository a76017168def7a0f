package dev.firn.refresh;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query with the integer columns K and V, in Firn's SQL and in SQLite's, made of one operator and the queries below it.
 * Where ties may fall either way, every way gives the same rows.
 */
record RandomQuery(Shape shape, List<RandomQuery> inputs) {
    /** In both texts, %1$s and %2$s are the inputs. */
    record Shape(String firn, String sqlite) {
        Shape(String both) {
            this(both, both);
        }

        int arity() {
            return firn.contains("%2$s") ? 2 : firn.contains("%1$s") ? 1 : 0;
        }
    }

    private static final List<Shape> SHAPES = Stream.of(rowWise(), joins(), groups(), windows(), sets(), subqueries())
            .flatMap(shapes -> shapes)
            .toList();

    private static Stream<Shape> shapes(String... texts) {
        return Stream.of(texts).map(Shape::new);
    }

    private static Stream<Shape> rowWise() {
        return Stream.concat(
                shapes(
                        "SELECT k, v FROM %1$s WHERE v <> 2 OR v IS NULL",
                        "SELECT v AS k, (k + v) %% 5 AS v FROM %1$s",
                        "SELECT COALESCE(k, 0) AS k, NULLIF(v, 1) AS v FROM %1$s WHERE k IS NULL OR k < 4"),
                Stream.of(
                        new Shape(
                                "SELECT x.k, f.value::INT AS v FROM %1$s x, LATERAL FLATTEN(ARRAY_CONSTRUCT_COMPACT(x.k, x.v)) f",
                                "SELECT x.k, f.value AS v FROM %1$s x, json_each(json_array(x.k, x.v)) f WHERE f.value IS NOT NULL")));
    }

    private static Stream<Shape> joins() {
        return Stream.concat(
                Stream.of("INNER", "LEFT", "RIGHT", "FULL")
                        .flatMap(kind -> Stream.of(
                                        "x.k = y.k",
                                        "x.k = y.v AND x.v <> y.k",
                                        "x.k + 1 = y.k AND y.v > 0",
                                        "x.v < y.k AND x.k = 1")
                                .map(on -> new Shape("SELECT x.k, y.v FROM %1$s x " + kind + " JOIN %2$s y ON " + on))),
                shapes(
                        "SELECT x.k, y.v FROM %1$s x CROSS JOIN %2$s y WHERE y.k = 2",
                        "SELECT x.v AS k, y.v FROM %1$s x JOIN %2$s y ON x.k IS NOT DISTINCT FROM y.k",
                        "SELECT x.k, y.v FROM %1$s x JOIN %2$s y ON x.k = y.k AND x.v + y.v IN (SELECT v FROM b)",
                        "WITH w AS (SELECT * FROM %1$s) SELECT x.v AS k, y.v FROM w x LEFT JOIN w y ON x.k = y.v"));
    }

    private static Stream<Shape> groups() {
        return Stream.concat(
                shapes(
                        "SELECT k, SUM(v) AS v FROM %1$s GROUP BY k",
                        "SELECT COUNT(*) AS k, COUNT(v) AS v FROM %1$s GROUP BY k",
                        "SELECT MIN(v) AS k, MAX(v) AS v FROM %1$s GROUP BY k + v",
                        "SELECT k, COUNT(DISTINCT v) AS v FROM %1$s GROUP BY k HAVING COUNT(*) > 1",
                        "SELECT COUNT(*) %% 4 AS k, SUM(v) AS v FROM %1$s",
                        "SELECT MIN(k) AS k, MAX(v) AS v FROM %1$s",
                        "SELECT k, CAST(SUM(CAST(v AS FLOAT)) AS INT) AS v FROM %1$s GROUP BY k",
                        "SELECT DISTINCT k, v FROM %1$s"),
                Stream.of(
                        new Shape(
                                "SELECT k, SUM(v) AS v FROM %1$s GROUP BY ROLLUP (k)",
                                "SELECT k, SUM(v) AS v FROM %1$s GROUP BY k UNION ALL SELECT NULL, SUM(v) FROM %1$s"),
                        new Shape(
                                "SELECT GROUPING(k, v) AS k, COUNT(DISTINCT k) AS v FROM %1$s x GROUP BY GROUPING SETS ((x.k), (x.v), ())",
                                "SELECT 1 AS k, COUNT(DISTINCT k) AS v FROM %1$s x GROUP BY x.k UNION ALL"
                                        + " SELECT 2, COUNT(DISTINCT k) FROM %1$s x GROUP BY x.v UNION ALL"
                                        + " SELECT 3, COUNT(DISTINCT k) FROM %1$s")));
    }

    private static Stream<Shape> windows() {
        Stream<String> values = Stream.of(
                "ROW_NUMBER() OVER (PARTITION BY k ORDER BY v NULLS LAST)",
                "RANK() OVER (PARTITION BY v %% 2 ORDER BY k NULLS FIRST)",
                "LAG(v) OVER (PARTITION BY k ORDER BY v NULLS LAST)",
                "SUM(v) OVER (PARTITION BY k ORDER BY v NULLS LAST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)",
                "COUNT(*) OVER (PARTITION BY k, v) + MAX(v) OVER (PARTITION BY k)",
                "CAST(SUM(CAST(v AS FLOAT)) OVER (PARTITION BY k) AS INT)",
                "DENSE_RANK() OVER (ORDER BY v NULLS LAST)");
        Stream<List<String>> leaders = Stream.of(
                List.of("ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC NULLS LAST)", " = 1"),
                List.of("RANK() OVER (PARTITION BY k ORDER BY v NULLS LAST)", " <= 2"),
                List.of("ROW_NUMBER() OVER (PARTITION BY v ORDER BY k NULLS FIRST)", " = 2"));
        return Stream.concat(
                values.map(value -> new Shape("SELECT x.k, " + value + " AS v FROM %1$s x")),
                leaders.map(rank -> new Shape(
                        "SELECT k, v FROM %1$s QUALIFY " + rank.get(0) + rank.get(1),
                        "SELECT k, v FROM (SELECT k, v, " + rank.get(0) + " AS r FROM %1$s) WHERE r" + rank.get(1))));
    }

    private static Stream<Shape> sets() {
        return Stream.of("UNION ALL", "UNION", "EXCEPT", "INTERSECT")
                .map(operator -> new Shape("SELECT k, v FROM %1$s " + operator + " SELECT v, k FROM %2$s"));
    }

    private static Stream<Shape> subqueries() {
        return Stream.concat(
                shapes(
                        "SELECT k, v FROM %1$s WHERE k IN (SELECT v FROM %2$s)",
                        "SELECT k, v FROM %1$s WHERE k NOT IN (SELECT v FROM %2$s WHERE k = 1)",
                        "SELECT k, v FROM %1$s x WHERE v = 0 OR EXISTS (SELECT 1 FROM %2$s y WHERE y.k = x.v)",
                        "SELECT k, v FROM %1$s x WHERE NOT EXISTS (SELECT 1 FROM %2$s y WHERE y.k = x.k AND y.v > x.v)",
                        "SELECT k, v FROM %1$s x WHERE v IN (SELECT y.v FROM %2$s y WHERE y.k = x.k)",
                        "SELECT k, v FROM %1$s WHERE v >= (SELECT MAX(k) - 2 FROM %2$s)",
                        "SELECT k, (SELECT COUNT(*) FROM %2$s y WHERE y.k = x.k) AS v FROM %1$s x",
                        "SELECT k, CASE v IN (SELECT k FROM %2$s) WHEN TRUE THEN 1 WHEN FALSE THEN 0 END AS v FROM %1$s",
                        "SELECT k, SUM(v) AS v FROM %1$s x GROUP BY k HAVING SUM(x.v) > (SELECT MIN(v) FROM %2$s)"),
                Stream.of(new Shape(
                        "SELECT x.k, m.v FROM %1$s x, LATERAL (SELECT MAX(y.v) AS v FROM %2$s y WHERE y.k = x.v) m",
                        "SELECT x.k, (SELECT MAX(y.v) FROM %2$s y WHERE y.k = x.v) AS v FROM %1$s x")));
    }

    static RandomQuery of(Random random, int depth, List<String> tables) {
        if (depth == 0) {
            return table(tables.get(random.nextInt(tables.size())));
        }
        Shape shape = SHAPES.get(random.nextInt(SHAPES.size()));
        int deepest = random.nextInt(shape.arity());
        return new RandomQuery(
                shape,
                IntStream.range(0, shape.arity())
                        .mapToObj(i -> of(random, i == deepest ? depth - 1 : random.nextInt(depth), tables))
                        .toList());
    }

    /** Returns each operator once, over the tables A and B. */
    static List<RandomQuery> everyOperator() {
        return SHAPES.stream()
                .map(shape ->
                        new RandomQuery(shape, List.of(table("a"), table("b")).subList(0, shape.arity())))
                .toList();
    }

    static RandomQuery table(String name) {
        return new RandomQuery(new Shape("SELECT k, v FROM " + name), List.of());
    }

    String firn() {
        return text(Shape::firn);
    }

    String sqlite() {
        return text(Shape::sqlite);
    }

    private String text(Function<Shape, String> dialect) {
        return dialect.apply(shape)
                .formatted(inputs.stream()
                        .map(input -> "(" + input.text(dialect) + ")")
                        .toArray());
    }

    /** Returns the queries that have one operator less. */
    Stream<RandomQuery> simpler() {
        return Stream.concat(
                inputs.stream(),
                IntStream.range(0, inputs.size())
                        .boxed()
                        .flatMap(i -> inputs.get(i).simpler().map(input -> {
                            List<RandomQuery> changed = new ArrayList<>(inputs);
                            changed.set(i, input);
                            return new RandomQuery(shape, changed);
                        })));
    }
}
