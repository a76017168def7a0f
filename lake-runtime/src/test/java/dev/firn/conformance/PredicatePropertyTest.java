package dev.firn.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Pruning files never changes which rows a condition picks. */
class PredicatePropertyTest extends Queries {
    private static final int FILES = 8;
    private static final int CONDITIONS = Integer.getInteger("conditions", 60);
    private static final List<Domain> DOMAINS = List.of(
            new Domain("INT", "-2147483648", "-1", "0", "7", "2147483647"),
            new Domain("BIGINT", "-9223372036854775808", "0", "3", "9223372036854775807"),
            new Domain("NUMBER(20,2)", "-1.5", "0", "0.01", "2", "123456789012345678.99"),
            new Domain("DOUBLE", "-inf", "-0.0", "0", "1.5", "inf", "NaN"),
            new Domain("FLOAT", "-1", "0", "0.1", "NaN"),
            new Domain("VARCHAR", "", "a", "aaaaaaaaaaaaaaaaaaaab", "aaaaaaaaaaaaaaaaaaaac", "\uFFFD", "\uD83D\uDE00"),
            new Domain("BINARY", "", "00", "7F", "80", "FFFF"),
            new Domain("BOOLEAN", "false", "true"),
            new Domain(
                    "UUID",
                    "00000000-0000-0000-0000-000000000001",
                    "7fffffff-0000-0000-8000-000000000000",
                    "80000000-0000-0000-0000-000000000000",
                    "ffffffff-ffff-ffff-ffff-ffffffffffff"),
            new Domain("DATE", "0001-01-01", "1969-12-31", "1970-01-01", "2024-02-29"),
            new Domain("TIME", "00:00:00", "12:00:00.000001", "23:59:59.999999"),
            new Domain("TIMESTAMP_NTZ", "1969-12-31 23:59:59.999999", "1970-01-01", "2024-02-29 12:00:00"),
            new Domain(
                    "TIMESTAMP_LTZ",
                    "1970-01-01 00:00:00 +01:00",
                    "1970-01-01 00:00:00Z",
                    "2024-02-29 12:00:00 -08:00"));

    private final Random random = new Random(11);

    private record Domain(String type, List<String> values) {
        Domain(String type, String... values) {
            this(type, List.of(values));
        }
    }

    @Test
    void theRowsForAConditionItsNegationAndItsBeingNullAddUpToTheTable() {
        session.execute("CREATE ICEBERG TABLE t (id INT, "
                + list(DOMAINS.size(), i -> "c" + i + " " + DOMAINS.get(i).type(), ", ") + ")");
        for (int file = 0; file < FILES; file++) {
            int first = 2 * file;
            session.execute("INSERT INTO t VALUES "
                    + list(2, i -> "(" + (first + i) + ", " + list(DOMAINS.size(), this::value, ", ") + ")", ", "));
        }
        for (int i = 0; i < CONDITIONS; i++) {
            String p = i < CONDITIONS * 2 / 3 ? test(i % DOMAINS.size()) : condition(2);
            check("t", 2 * FILES, p);
        }
    }

    @Test
    void castsBetweenDatesAndTimestampsPruneFilesAndLoseNoRow() {
        List<String> times = List.of(
                "1969-12-31 23:59:59.999999",
                "1970-01-01",
                "1970-01-01 00:00:00.000001",
                "1970-01-01 03:00:00",
                "1970-01-02");
        List<String> types = List.of("DATE", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ");
        session.execute("CREATE TABLE times (id INT, c0 DATE, c1 TIMESTAMP_NTZ, c2 TIMESTAMP_LTZ)");
        times.forEach(time ->
                session.execute("INSERT INTO times VALUES (?, ?, ?, ?)", times.indexOf(time), time, time, time));
        assertThat(filesRead("c1 > CURRENT_TIMESTAMP() - INTERVAL '1 day'")).isZero();
        assertThat(filesRead("c0 > DATEADD(day, -1, CURRENT_DATE())")).isZero();
        assertThat(filesRead("c2::DATE = '1970-01-01'")).isEqualTo(3);
        for (int i = 0; i < CONDITIONS / 2; i++) {
            session.execute(
                    "ALTER SESSION SET TIMEZONE = '" + any(List.of("UTC", "Etc/GMT+3", "Asia/Tokyo"), random) + "'");
            int column = i % 3;
            String type = types.get((column + 1 + random.nextInt(2)) % 3);
            String operator = any(List.of("=", "<", "<=", ">", ">="), random);
            check(
                    "times",
                    times.size(),
                    "(c%d::%s %s '%s'::%2$s)".formatted(column, type, operator, any(times, random)));
        }
        session.execute("ALTER SESSION UNSET TIMEZONE");
    }

    private static long filesRead(String condition) {
        return (Long) session.query("EXPLAIN SELECT id FROM times WHERE " + condition)
                .toList()
                .get(0)
                .get(8);
    }

    private static void check(String table, int size, String p) {
        // As a select item, the condition prunes nothing and sees every row.
        List<String> expected = rows("SELECT id, " + p + " FROM " + table);
        assertThat(rows(("SELECT id, TRUE FROM %2$s WHERE %1$s UNION ALL SELECT id, FALSE FROM %2$s WHERE NOT %1$s"
                                + " UNION ALL SELECT id, NULL FROM %2$s WHERE %1$s IS NULL")
                        .formatted(p, table)))
                .as(p)
                .hasSize(size)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private String value(int column) {
        Domain domain = DOMAINS.get(column);
        return (random.nextInt(6) == 0 ? "NULL" : "'" + any(domain.values(), random) + "'") + "::" + domain.type();
    }

    private String condition(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> test(random.nextInt(DOMAINS.size()));
            case 1 -> "(NOT " + condition(depth - 1) + ")";
            default -> "(" + condition(depth - 1) + any(List.of(" AND ", " OR "), random) + condition(depth - 1) + ")";
        };
    }

    private String test(int column) {
        String operator = any(List.of(" = ", " <> ", " < ", " <= ", " > ", " >= ", " IS DISTINCT FROM "), random);
        String name = "c" + column;
        return "("
                + switch (random.nextInt(8)) {
                    case 0 -> name + " IS NULL";
                    case 1 -> name + " IN (" + value(column) + ", " + value(column) + ")";
                    case 2 -> name + " BETWEEN " + value(column) + " AND " + value(column);
                    case 3 -> value(column) + operator + name;
                    default -> name + operator + value(column);
                }
                + ")";
    }
}
