package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.TypedRows;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TypedResultsTest extends RowsFixture {
    private static final String MANY = "SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000000000))";

    private record Count(int n) {}

    @Test
    void aMismatchOfNamesOrTypesIsRefusedBeforeAnyRowAndClosesTheResult() {
        record Pair(long placedAt) {}
        Rows rows = session.query(MANY);

        refused(() -> rows.as(Pair.class), ErrorCode.COLUMN_NOT_FOUND, "Pair.placedAt matches no column", "are N.");
        refused(() -> rows.iterator().next(), ErrorCode.INVALID_STATE, "closed");
        refused(
                () -> session.query("SELECT 1 AS placed_at, 2 AS placedat").as(Pair.class),
                ErrorCode.AMBIGUOUS_NAME,
                "PLACED_AT and PLACEDAT");
        refused(
                () -> session.query("SELECT 'x' AS n WHERE FALSE").as(Count.class),
                ErrorCode.TYPE_MISMATCH,
                "cannot be read as int, in Count.n from column N");
        refused(() -> session.query("SELECT 1 AS a, 2 AS a").asMaps(), ErrorCode.AMBIGUOUS_NAME, "two columns");
        refused(() -> session.query("SELECT 1, 2").as(Long.class), ErrorCode.TYPE_MISMATCH, "2 columns");
    }

    @Test
    void componentsThatDifferOnlyInTheirWordsTakeTheColumnsNamedForThem() {
        record Close(int ab, int aB) {}

        assertThat(session.query("SELECT 1 AS a_b, 2 AS ab").as(Close.class)).containsExactly(new Close(2, 1));
    }

    @Test
    void aValueThatDoesNotFitIsRefusedWithItsRowAndComponent() {
        record Positive(int n) {
            Positive {
                if (n < 0) {
                    throw new IllegalArgumentException("negative");
                }
            }
        }
        String query = "SELECT column1 AS n FROM VALUES (1), (?)";

        refused(
                () -> session.query(query, 1L << 31).as(Count.class).toList(),
                ErrorCode.OUT_OF_RANGE,
                "Count.n",
                "row 2");
        refused(() -> session.query(query, 0.5).as(Count.class).toList(), ErrorCode.OUT_OF_RANGE, "0.5", "row 2");
        refused(
                () -> session.query(query, (Object) null).as(Count.class).toList(),
                ErrorCode.NULL_NOT_ALLOWED,
                "row 2");
        refused(
                () -> session.query(query, -1).as(Positive.class).toList(),
                ErrorCode.INVALID_ARGUMENT,
                "negative",
                "row 2");
        refused(
                () -> session.query("SELECT 'SOMEDAY'").as(DayOfWeek.class).toList(),
                ErrorCode.INVALID_CAST,
                "SOMEDAY");
        refused(
                () -> session.query("SELECT 9007199254740993").as(double.class).toList(),
                ErrorCode.OUT_OF_RANGE,
                "row 1");
    }

    @Test
    void rowsStreamAndStopWhenTheyAreClosedOrCancelled() {
        TypedRows<Count> counts = session.query(MANY).as(Count.class);
        try (Stream<Count> stream = counts.stream()) {
            assertThat(stream.limit(2).toList()).containsExactly(new Count(0), new Count(1));
        }
        refused(counts::toList, ErrorCode.INVALID_STATE, "closed");

        Iterator<Long> numbers = session.query(MANY).as(Long.class).iterator();
        for (long n = 0; n < 100_000; n++) {
            assertThat(numbers.next() == n).isTrue();
        }
        session.cancel();
        refused(numbers::next, ErrorCode.CANCELLED, "cancel");
    }

    @Test
    void aFailureFarIntoAResultIsNotTakenForItsEnd() {
        String query = "SELECT %s AS n FROM (SELECT SEQ8() AS i FROM TABLE(GENERATOR(ROWCOUNT => 3000000)))";

        refused(
                () -> session.query(query.formatted("1 / (i - 2900000)"))
                        .as(Double.class)
                        .forEach(n -> {}),
                ErrorCode.DIVISION_BY_ZERO,
                "Division by zero");
        refused(
                () -> session.query(query.formatted("IFF(i = 5000, 1099511627776, i)"))
                        .as(Count.class)
                        .toList(),
                ErrorCode.OUT_OF_RANGE,
                "Count.n",
                "row 5001");
        refused(
                () -> session.query(query.formatted("NULLIF(i, 5000)"))
                        .as(Count.class)
                        .toList(),
                ErrorCode.NULL_NOT_ALLOWED,
                "row 5001");
    }

    @Test
    void nullInALargeBatchOfBooleansIsRefusedByAPrimitive() {
        record Flag(boolean ok) {}

        refused(
                () -> session.query(
                                "SELECT IFF(SEQ4() = 1500, NULL, TRUE) AS ok FROM TABLE(GENERATOR(ROWCOUNT => 2000))")
                        .as(Flag.class)
                        .toList(),
                ErrorCode.NULL_NOT_ALLOWED,
                "Flag.ok",
                "row 1501");
    }

    @Test
    void largeBatchesConvertAsSingleRowsDoFromWhereTheReaderStands() {
        record Wide(long a, int b, double c, Integer d, short e, double f, Optional<String> g) {}
        Rows rows = session.query("""
                SELECT i::NUMBER(20,0) AS a, i::FLOAT AS b, i AS c, NULLIF(i % 2, 0) AS d, i AS e, i::FLOAT AS f, i::STRING AS g
                FROM (SELECT SEQ8() AS i FROM TABLE(GENERATOR(ROWCOUNT => 4100))) ORDER BY i""");
        rows.iterator().next();

        assertThat(rows.as(Wide.class).toList())
                .isEqualTo(IntStream.range(1, 4100)
                        .mapToObj(i -> new Wide(i, i, i, i % 2 == 0 ? null : 1, (short) i, i, Optional.of("" + i)))
                        .toList());
    }

    @Test
    void aResultThatWasReadAsRecordsCanBeScannedAgain() {
        assertThat(session.query("SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 5000))")
                        .as(Count.class)
                        .toList())
                .hasSize(5000);

        assertThat(rows("SELECT COUNT(DISTINCT n) FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))"))
                .containsExactly("5000");
    }

    @Test
    void aRowHasTypedGettersByNameAndIndex() {
        Row row = session.query("""
                        SELECT 7 AS n, 2.50 AS price, 'MONDAY' AS day, DATE '2026-01-02' AS due, NULL::INT AS none,
                               '2026-01-02 03:00 +0200'::TIMESTAMP_TZ AS seen, {'n': 1} AS doc, [1, 2] AS list, TRUE AS ok""").toList().get(0);

        assertThat(row.getInt("n")).isEqualTo(7);
        assertThat(row.getLong(0)).isEqualTo(7);
        assertThat(row.getDouble("price")).isEqualTo(2.5);
        assertThat(row.getBigDecimal("n")).isEqualTo("7");
        assertThat(row.getBoolean("ok")).isTrue();
        assertThat(row.get("day", DayOfWeek.class)).isEqualTo(DayOfWeek.MONDAY);
        assertThat(row.getLocalDate("due")).isEqualTo(LocalDate.of(2026, 1, 2));
        assertThat(row.getInstant("seen")).isEqualTo(Instant.parse("2026-01-02T01:00:00Z"));
        assertThat(row.getString("doc")).isEqualTo("{\"n\":1}");
        assertThat(row.get("doc", Count.class)).isEqualTo(new Count(1));
        assertThat(row.getMap("doc", Integer.class)).isEqualTo(Map.of("n", 1));
        assertThat(row.getList("list", Integer.class)).containsExactly(1, 2);
        assertThat(row.isNull("none")).isTrue();
        assertThat(row.get("none", Integer.class)).isNull();
        refused(() -> row.getInt("none"), ErrorCode.NULL_NOT_ALLOWED, "column NONE");
        refused(() -> row.getLong("price"), ErrorCode.OUT_OF_RANGE, "column PRICE");
        refused(() -> row.getInstant("due"), ErrorCode.TYPE_MISMATCH, "DATE cannot be read as Instant");
    }
}
