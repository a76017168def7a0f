package dev.firn.refresh;

import static dev.firn.refresh.Dialect.either;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns that a random table or query can have. A name fixes a type, so any query fits below any other. SQLite has
 * few types, and holds stand-ins that compare, sort and add up as Firn's values do.
 */
enum Column {
    /** Every query has this one. */
    K("INT", "1", "2", "0", "3", "4", "-1", "5"),
    V("INT", "2", "1", "0", "3", "-2", "4", "7"),
    S("VARCHAR", "'a'", "'b'", "''", "'A'", "'a '", "'é''😀'", "'a text that is longer than the bounds of a file'"),
    /** SQLite holds hundredths. */
    D("NUMBER(12, 2)", cents("0.10"), cents("0.20"), cents("0.30"), cents("-1.05"), cents("0"), cents("1234567.89")),
    /** Sums of these are exact. SQLite has no NaN, but its infinity too is the greatest, and takes over a sum. */
    F("FLOAT", real("0.5"), real("0.0"), real("-0.0"), real("-1.25"), real("3.0"), either("'NaN'::FLOAT", "9e999")),
    /** SQLite holds microseconds. */
    T(
            "TIMESTAMP_NTZ",
            time("2024-02-29T00:00:00"),
            time("2024-02-29T00:00:00.000001"),
            time("2024-02-28T23:59:59.999"),
            time("2024-03-01T12:00:00"),
            time("1970-01-01T00:00:00"),
            time("9999-12-31T23:59:59")),
    /** SQLite holds the text that Firn shows. Some values are spelt in two ways. */
    J(
            "VARIANT",
            json("[1, 2]", "[1,2]"),
            json("{\"b\": [2], \"a\": 1}", "{\"a\":1,\"b\":[2]}"),
            json("1", "1"),
            json("null", "null"),
            json("{\"a\": 2}", "{\"a\":2}"),
            json("\"1\"", "\"1\""),
            json("{\"a\": 1.0, \"b\": [2]}", "{\"a\":1,\"b\":[2]}"),
            json("[]", "[]"),
            json("1e0", "1"),
            json("true", "true")),
    /** A number that was rounded as it was computed. It is compared with a tolerance, and is never a key. */
    R("FLOAT"),
    /** A value of any type that depends on how ties fall. It is not compared, but a refresh must find it again to remove it. */
    X("");

    /** The columns of a source table, each of which can be a key. */
    static final List<Column> EXACT = List.of(K, V, S, D, F, T, J);

    private static final List<String> JSON_ORDER =
            List.of("true", "1", "2", "\"1\"", "{\"a\":1,\"b\":[2]}", "{\"a\":2}", "[]", "[1,2]", "null");

    private final String type;
    private final List<String> values;

    Column(String type, String... values) {
        this.type = type;
        this.values = List.of(values);
    }

    private static String cents(String number) {
        return either(number, new BigDecimal(number).movePointRight(2).toPlainString());
    }

    private static String real(String number) {
        return either("'" + number + "'::FLOAT", number);
    }

    private static String time(String text) {
        return either("'" + text + "'::TIMESTAMP_NTZ", micros(LocalDateTime.parse(text)));
    }

    private static String micros(LocalDateTime time) {
        return String.valueOf(time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1000);
    }

    private static String json(String written, String shown) {
        return either("PARSE_JSON('" + written + "')", "'" + shown + "'");
    }

    /** In SQLite a column has no type, so that it converts nothing. */
    String definition() {
        return this + either(" " + type, "");
    }

    /** Returns a literal. The first ones are likelier. */
    String value(Random random) {
        int index = random.nextInt(values.size());
        return values.get(random.nextBoolean() ? index : random.nextInt(index + 1));
    }

    String valueOrNull(Random random) {
        return random.nextInt(7) == 0 ? either("NULL::" + type, "NULL") : value(random);
    }

    String of(String alias) {
        return alias + "." + this;
    }

    /** Returns what to sort by for this column's order. */
    String sortKey(String alias) {
        return this != J
                ? of(alias)
                : either(
                        of(alias),
                        JSON_ORDER.stream()
                                .map(text -> " WHEN '" + text + "' THEN " + JSON_ORDER.indexOf(text))
                                .collect(Collectors.joining("", "CASE " + of(alias), " END")));
    }

    /** Returns an expression of the same type, which gives several values one result. */
    String expression(String alias) {
        String value = of(alias);
        return switch (this) {
            case K -> "(" + value + " + 1) % 3";
            case V -> "COALESCE(NULLIF(" + value + ", 1), 2)";
            case S -> "SUBSTR(" + value + " || 'b', 1, 1)";
            case D -> "ABS(" + value + " - " + cents("0.20") + ")";
            case F, R -> "ABS(" + value + " + 0.5)";
            case X -> value;
            case T -> either("DATE_TRUNC('DAY', " + value + ")", "(" + value + " / 86400000000 * 86400000000)");
            case J -> either(value + ":a", "(" + value + " -> '$.a')");
        };
    }

    /** Returns a condition on this column that some rows meet. */
    String condition(String alias, Random random) {
        List<String> tests = Stream.concat(
                        Stream.of(" = %s", " = %s", " <> %s", " IS NULL", " IN (%s, %s)"),
                        this == J ? Stream.of() : Stream.of(" < %s", " > %s"))
                .toList();
        return of(alias) + tests.get(random.nextInt(tests.size())).formatted(value(random), value(random));
    }

    /** Returns the same text for a value of Firn's and for its stand-in. */
    String text(Object value, Dialect from) {
        if (this == X) {
            return "?";
        } else if (value == null) {
            return "NULL";
        } else if (from == Dialect.FIRN && this == D) {
            return K.text(new BigDecimal(value.toString()).movePointRight(2), from);
        }
        return switch (this) {
            case K, V, D ->
                new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
            case F, R -> {
                double number = ((Number) value).doubleValue() + 0.0;
                yield String.valueOf(from == Dialect.SQLITE && Double.isInfinite(number) ? Double.NaN : number);
            }
            case S, X -> "'" + value + "'";
            case T -> value instanceof LocalDateTime time ? micros(time) : value.toString();
            case J -> value.toString().matches("1(\\.0*)?e\\+?0+") ? "1" : value.toString();
        };
    }
}
