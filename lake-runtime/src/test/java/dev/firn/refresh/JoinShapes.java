package dev.firn.refresh;

import static dev.firn.refresh.Column.V;
import static dev.firn.refresh.Column.X;
import static dev.firn.refresh.Dialect.either;

import dev.firn.refresh.Shapes.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The {@link Shapes} that join their inputs. */
final class JoinShapes {
    private JoinShapes() {}

    static Stream<Shape> all() {
        return Stream.concat(
                Stream.of("INNER", "LEFT", "RIGHT", "FULL").map(kind -> d -> join(d, kind)),
                Stream.of(
                        d -> d.pass("x", "y").from("@0 x CROSS JOIN @1 y WHERE " + d.condition("y")),
                        d -> joinOfMany(d, true),
                        d -> joinOfMany(d, false),
                        d -> {
                            d.readTwice();
                            return join(d, "INNER");
                        },
                        d -> {
                            d.readTwice();
                            String join = d.pick("twice x JOIN", "twice x LEFT JOIN") + " twice y ON ";
                            return "WITH twice AS (SELECT * FROM @0) "
                                    + d.pass("x", "y").from(join + d.match("x", "y"));
                        },
                        d -> d.pass("x", "y")
                                .from("@0 x JOIN @1 y ON " + d.match("x", "y") + " AND x.K + y.K IN (SELECT "
                                        + d.integer("z") + " FROM @2 z)"),
                        // P and Q change together, so the division fails only on rows of different times.
                        d -> d.pass("x")
                                .with(V, "CAST(p.era / (1 - ABS(SIGN(p.era - q.era))) AS INT)")
                                .from("p JOIN @0 x ON x.K = p.K " + d.pick("", "LEFT ") + "JOIN q ON q.K = p.K"),
                        d -> {
                            String key = d.match("x", "y");
                            return d.pass("x", "y")
                                    .from("@0 x, @1 y WHERE " + key + " AND " + d.condition("x") + " OR "
                                            + d.condition("y") + " AND " + d.pick(key, key, d.match("x", "y")));
                        },
                        JoinShapes::asOfJoin,
                        JoinShapes::joinToGroups));
    }

    private static String join(QueryDraft d, String kind) {
        String condition = switch (d.random.nextInt(8)) {
            case 0 -> d.comparison("x", "y") + " AND " + d.condition("x");
            case 1 -> d.match("x", "y") + " AND " + d.comparison("x", "y");
            case 2 -> d.match("x", "y") + " AND " + d.condition(d.pick("x", "y"));
            case 3 -> d.match("x", "y") + " WHERE " + d.condition("y") + " OR y.K IS NULL";
            default -> d.match("x", "y");
        };
        return d.pass("x", "y").from("@0 x " + kind + " JOIN @1 y ON " + condition);
    }

    /** Joins three to five inputs, each to the first or to the one before it. */
    private static String joinOfMany(QueryDraft d, boolean star) {
        String[] aliases =
                QueryDraft.ALIASES.substring(0, 3 + d.random.nextInt(3)).split("");
        boolean commas = d.oneIn(3);
        StringBuilder tables = new StringBuilder("@0 x");
        List<String> where = new ArrayList<>(List.of(d.oneIn(2) ? d.condition(d.pick(aliases)) : "TRUE"));
        for (int i = 1; i < aliases.length; i++) {
            String on = d.match(aliases[star ? 0 : i - 1], aliases[i])
                    + (i > 1 && d.oneIn(4) ? " AND " + d.match(aliases[star ? i - 1 : 0], aliases[i]) : "");
            String table = "@" + i + " " + aliases[i];
            if (commas) {
                tables.append(", ").append(table);
                where.add(on);
            } else {
                tables.append(d.oneIn(6) ? " LEFT" : "").append(" JOIN " + table + " ON " + on);
            }
        }
        return d.pass(aliases).from(tables + " WHERE " + String.join(" AND ", where));
    }

    /** A dimension and the aggregates of two facts. */
    private static String joinToGroups(QueryDraft d) {
        StringBuilder tables = new StringBuilder("@0 x");
        d.pass("x");
        for (String fact : List.of("y", "z")) {
            Column key = d.key("x", fact);
            Column result = d.orderedKey(fact);
            tables.append(" %s JOIN (SELECT %s AS id, %s AS n FROM @%s %s GROUP BY 1) g%5$s ON g%5$s.id = %s"
                    .formatted(
                            d.pick("LEFT", "LEFT", "INNER"),
                            key.of(fact),
                            Aggregates.exact(d, result, fact),
                            QueryDraft.ALIASES.indexOf(fact),
                            fact,
                            key.of("x")));
            d.with(result, "g" + fact + ".n");
        }
        return d.from(tables.toString());
    }

    /** Any of several right rows of one key and time may match, so only a sum over them is compared. */
    private static String asOfJoin(QueryDraft d) {
        Column time = d.orderedKey("x", "y");
        Column key = d.key("x", "y");
        String operator = d.pick(" >= ", " > ", " <= ", " < ");
        String match = time.of("x") + operator + "r.moment";
        String on = d.oneIn(5) ? "" : key.of("x") + " = r.id";
        String id = on.isEmpty() ? "0" : key.of("y");
        boolean timeAlone = d.oneIn(2);
        String right = "(SELECT " + id + " AS id, " + time.of("y") + " AS moment, "
                + (timeAlone
                        ? d.key("y").of("y") + " AS n FROM @1 y"
                        : "SUM(" + d.integer("y") + ") AS n FROM @1 y GROUP BY 1, 2")
                + ") r";
        String value = timeAlone ? "r.moment" : "r.n";
        String nearest = "(SELECT " + value + " FROM " + right + " WHERE " + match + (on.isEmpty() ? "" : " AND " + on)
                + " ORDER BY r.moment" + (operator.contains(">") ? " DESC" : "") + " LIMIT 1)";
        String join = " ASOF JOIN " + right + " MATCH_CONDITION (" + match + ")" + (on.isEmpty() ? "" : " ON " + on);
        return d.pass("x")
                .with(X, either("r.n", "NULL"))
                .with(timeAlone ? time : V, either(value, nearest))
                .from("@0 x" + either(join, ""));
    }
}
