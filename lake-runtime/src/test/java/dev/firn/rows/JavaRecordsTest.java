package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.dml.TypedTable;
import dev.firn.dml.Upsert;
import dev.firn.dynamic.RowChange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

class JavaRecordsTest extends RowsFixture {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.123456Z");

    private record Order(long id, String sku, int units, Instant placedAt) {}

    private record Cell<T>(T v) {}

    private static Order order(long id, int units) {
        return new Order(id, "S" + id, units, NOON.plusSeconds(id));
    }

    @Test
    void recordsAreAppendedAndQueriedByTheNamesOfTheirComponents() {
        record SkuTotal(String sku, long units) {}
        List<Order> orders =
                LongStream.range(0, 5000).mapToObj(id -> order(id, 2)).toList();
        TypedTable<Order> table = table(
                "(placed_at TIMESTAMP_LTZ, units INT, note STRING DEFAULT 'none', sku STRING, id INT)", Order.class);

        assertThat(table.append(orders)).isEqualTo(5000);

        assertThat(session.query("SELECT * FROM t ORDER BY id").as(Order.class).toList())
                .isEqualTo(orders);
        assertThat(table.scan(Expressions.equal("id", 7)).toList()).containsExactly(order(7, 2));
        assertThat(session.query("SELECT note AS sku, SUM(units) AS units FROM t GROUP BY 1")
                        .as(SkuTotal.class))
                .containsExactly(new SkuTotal("none", 10_000));
    }

    @Test
    void timesAreCutToThePrecisionOfTheirColumnsAsInsertCutsThem() {
        record Times(LocalTime t, LocalDateTime ntz, Instant ltz, Instant tz, List<LocalDateTime> nested) {}
        TypedTable<Times> table = table(
                "(t TIME(1), ntz TIMESTAMP_NTZ(3), ltz TIMESTAMP_LTZ(0), tz TIMESTAMP_TZ(2), nested ARRAY(TIMESTAMP_NTZ(3)))",
                Times.class);
        LocalDateTime wall = LocalDateTime.parse("1969-01-01T00:00:00.987654321");
        Instant instant = wall.toInstant(ZoneOffset.UTC);
        List<Times> times = List.of(new Times(wall.toLocalTime(), wall, instant, instant, List.of(wall)));

        table.append(times);
        table.upsert(times, Upsert.byKey("t", "ntz", "ltz", "tz"));
        session.table("t").asMaps().append(List.of(Map.of("ntz", wall)));
        session.table("t")
                .append(List.of(
                        GenericRecord.create(session.table("t").schema()).copy("ntz", wall)));
        session.execute("INSERT INTO t SELECT v, v, v, v, [v] FROM (SELECT ? AS v)", wall);

        assertThat(rows("SELECT COUNT(*), ntz FROM t GROUP BY ntz")).containsExactly("4|1969-01-01 00:00:00.987");
        assertThat(rows("SELECT COUNT(*) FROM t WHERE t IS NOT NULL GROUP BY t, ltz, tz, nested"))
                .containsExactly("2");
        assertThat(table.delete(Expressions.greaterThanOrEqual("ntz", "1969-01-01T00:00:00.987001")))
                .isZero();
        assertThat(table.delete(Expressions.equal("ntz", "1969-01-01T00:00:00.987")))
                .isEqualTo(4);
    }

    @Test
    void quotedLowerCaseColumnsMatchToo() {
        TypedTable<Order> table =
                table("(\"id\" INT, \"sku\" STRING, \"Units\" INT, \"placed_at\" TIMESTAMP_LTZ)", Order.class);
        table.append(List.of(order(1, 2)));

        assertThat(table.scan()).containsExactly(order(1, 2));
    }

    @Test
    void everyScalarTypeComesBackAsItWent() {
        record All(
                boolean flag,
                byte tiny,
                short small,
                Integer boxed,
                float single,
                double wide,
                char letter,
                BigInteger huge,
                BigDecimal exact,
                byte[] raw,
                UUID key,
                DayOfWeek weekday,
                LocalDate date,
                LocalTime time,
                LocalDateTime wall,
                Instant instant,
                OffsetDateTime offset,
                Duration span,
                YearMonth month,
                Optional<String> maybe,
                OptionalInt count) {}
        All full = new All(
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                Integer.MIN_VALUE,
                0.1f,
                -Double.MIN_VALUE,
                'é',
                BigInteger.TEN.pow(37).negate(),
                new BigDecimal("-0.000000001"),
                new byte[] {0, -1},
                new UUID(-1, 2),
                DayOfWeek.FRIDAY,
                LocalDate.of(1, 1, 1),
                LocalTime.of(23, 59, 59, 999_999_000),
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000),
                NOON,
                OffsetDateTime.parse("1900-01-01T00:00Z"),
                Duration.ofNanos(5),
                YearMonth.of(2026, 2),
                Optional.of("😀'\0"),
                OptionalInt.of(3));
        All empty = new All(
                false,
                (byte) 0,
                (short) 0,
                null,
                0,
                0,
                ' ',
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                Optional.empty(),
                OptionalInt.empty());
        record Wrapped(All all) {}

        table(All.class).append(List.of(full, empty));
        assertThat(session.table("t").as(All.class).scan().toList())
                .usingRecursiveComparison()
                .isEqualTo(List.of(full, empty));

        List<Wrapped> wrapped = List.of(new Wrapped(full), new Wrapped(empty));
        table("(\"ALL\" VARIANT)", Wrapped.class).append(wrapped);
        assertThat(session.table("t").as(Wrapped.class).scan().toList())
                .usingRecursiveComparison()
                .isEqualTo(wrapped);

        session.execute("CREATE OR REPLACE TABLE t (other INT) ENABLE_SCHEMA_EVOLUTION = TRUE");
        session.table("t").as(Wrapped.class).append(wrapped);
        assertThat(session.table("t").schema().findType("all").isStructType()).isTrue();
        assertThat(session.table("t").as(Wrapped.class).scan().toList())
                .usingRecursiveComparison()
                .isEqualTo(wrapped);
    }

    @Test
    void anInstantIsTheSameWhateverTheColumnAndTheSessionsZone() {
        record Seen(Instant wall, Instant local, Instant zoned) {}
        session.execute("ALTER SESSION SET TIMEZONE = 'Asia/Tokyo'");
        TypedTable<Seen> table = table(
                "(wall TIMESTAMP_NTZ, local TIMESTAMP_LTZ, zoned TIMESTAMP_TZ NOT NULL) PARTITION BY (HOUR(zoned))",
                Seen.class);

        table.append(List.of(new Seen(NOON, NOON, NOON.plusNanos(999))));
        session.table("t")
                .append(List.of(GenericRecord.create(session.table("t").schema())
                        .copy("wall", NOON, "local", NOON, "zoned", NOON)));

        assertThat(table.scan().toList()).containsExactly(new Seen(NOON, NOON, NOON), new Seen(NOON, NOON, NOON));
        assertThat(rows("SELECT DISTINCT wall FROM t")).containsExactly("2026-03-01 12:00:00.123456");
    }

    static class Entity<K> {
        private K id;

        public K getId() {
            return id;
        }

        public void setId(K id) {
            this.id = id;
        }
    }

    static final class Customer extends Entity<Long> {
        int visits;
        private boolean active;
        private String storedName;
        private String nickname;
        private transient String cache = "unused";

        boolean isActive() {
            return active;
        }

        void setActive(boolean active) {
            this.active = active;
        }

        String getFullName() {
            return storedName;
        }

        void setFullName(String name) {
            storedName = name;
        }

        Optional<String> getNickname() {
            return Optional.ofNullable(nickname);
        }

        void setNickname(String nickname) {
            this.nickname = nickname;
        }

        String getGreeting() {
            return cache + storedName;
        }
    }

    @Test
    void aBeansPropertiesAreItsFieldsAndItsPairsOfAccessors() {
        Customer customer = new Customer();
        customer.setId(4L);
        customer.visits = 3;
        customer.setActive(true);
        customer.setFullName("Ann Lee");

        TypedTable<Customer> table = table(Customer.class);
        table.append(List.of(customer));

        assertThat(session.table("t").scan().fields())
                .extracting("name")
                .containsExactly("ID", "VISITS", "ACTIVE", "NICKNAME", "FULL_NAME");
        assertThat(table.scan().toList()).usingRecursiveComparison().isEqualTo(List.of(customer));
    }

    @Test
    void overwritesUpsertsAndBatchesTakeRecords() {
        record Change(long id, int units, Instant placedAt, boolean isDeleted) {}
        TypedTable<Order> table = table(Order.class);
        table.append(List.of(order(9, 9)));

        assertThat(table.overwrite(List.of(order(1, 1), order(2, 1)))).isEqualTo(2);
        assertThat(table.overwrite(List.of(order(3, 1)), Expressions.equal("id", 2)))
                .isEqualTo(1);
        assertThat(table.batch("once").append(List.of(order(4, 1)))).isEqualTo(1);
        assertThat(table.batch("once").append(List.of(order(5, 1)))).isZero();
        Instant later = NOON.plusSeconds(60);
        session.table("t")
                .as(Change.class)
                .upsert(
                        List.of(
                                new Change(1, 7, later, false),
                                new Change(1, 8, NOON, false),
                                new Change(3, 0, later, true),
                                new Change(6, 6, later, false)),
                        Upsert.byKey("id").orderedBy("placedAt").deletedWhen("is_deleted"));

        assertThat(rows("SELECT id, sku, units FROM t ORDER BY id")).containsExactly("1|S1|7", "4|S4|1", "6|NULL|6");
    }

    @Test
    void aStreamGivesItsChangesAsRecords() {
        TypedTable<Order> table = table(Order.class);
        table.append(List.of(order(1, 1), order(2, 1)));
        session.executeScript("CREATE STREAM s ON TABLE t; UPDATE t SET units = 5 WHERE id = 1");
        table.append(List.of(order(3, 1)));

        List<RowChange<Order>> changes =
                session.stream("s").changes().as(Order.class).toList();

        assertThat(changes)
                .extracting(change -> List.of(change.action(), change.isUpdate(), change.row()))
                .containsExactlyInAnyOrder(
                        List.of(RowChange.Action.DELETE, true, order(1, 1)),
                        List.of(RowChange.Action.INSERT, true, order(1, 5)),
                        List.of(RowChange.Action.INSERT, false, order(3, 1)));
        assertThat(changes.stream().map(RowChange::rowId).distinct()).hasSize(2);
    }

    @Test
    void aValueThatItsColumnWouldChangeIsRefusedWithItsRecordAndField() {
        cannotHold("NUMBER(5,2)", new BigDecimal("1.005"), ErrorCode.OUT_OF_RANGE);
        cannotHold("NUMBER(5,2)", 1000, ErrorCode.OUT_OF_RANGE);
        cannotHold("NUMBER(5,2)", new BigDecimal("1e-999999999"), ErrorCode.OUT_OF_RANGE);
        cannotHold("NUMBER(5,2)", Double.NaN, ErrorCode.OUT_OF_RANGE);
        cannotHold("INT", 1.5, ErrorCode.OUT_OF_RANGE);
        cannotHold("INT", BigInteger.TWO.pow(63), ErrorCode.OUT_OF_RANGE);
        cannotHold("FLOAT", (1L << 53) + 1, ErrorCode.OUT_OF_RANGE);
        cannotHold("INT", "1", ErrorCode.TYPE_MISMATCH);
        cannotHold("VARCHAR(2)", "abc", ErrorCode.STRING_TOO_LONG);
        cannotHold("VARCHAR", "a\ud83d", ErrorCode.MALFORMED_DATA);
        cannotHold("BINARY(1)", new byte[2], ErrorCode.STRING_TOO_LONG);
        cannotHold("UUID", "1-1-1-1-1", ErrorCode.INVALID_CAST);
        cannotHold("DATE", LocalDate.MAX, ErrorCode.OUT_OF_RANGE);
        cannotHold("TIMESTAMP_LTZ", Instant.MAX, ErrorCode.OUT_OF_RANGE);
        cannotHold("TIMESTAMP_LTZ", LocalDateTime.of(2026, 1, 1, 0, 0), ErrorCode.TYPE_MISMATCH);
        cannotHold("VARIANT", "not JSON", ErrorCode.MALFORMED_DATA);
        cannotHold("VARIANT", new Object(), ErrorCode.TYPE_MISMATCH);
        cannotHold("ARRAY(NUMBER(2,0))", List.of(1, 100), ErrorCode.OUT_OF_RANGE);
        cannotHold("OBJECT(a INT)", Map.of("b", 1), ErrorCode.COLUMN_NOT_FOUND);
        cannotHold("ARRAY", Map.of("b", 1), ErrorCode.TYPE_MISMATCH);
    }

    private void cannotHold(String type, Object value, ErrorCode code) {
        var table = table("(v " + type + ")", Cell.class);
        refused(
                () -> table.append(List.of(new Cell<>(null), new Cell<>(value))),
                code,
                "column V of record 2 (field v)");
        assertThat(rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void componentsThatDoNotMatchTheColumnsAreRefused() {
        List<Order> one = List.of(new Order(1, null, 2, NOON));
        String others = "id INT, units INT, placed_at TIMESTAMP";

        refused(
                () -> table("(" + others + ")", Order.class).append(one),
                ErrorCode.COLUMN_NOT_FOUND,
                "sku is not a column");
        refused(
                () -> table("(sku STRING, placedat DATE, " + others + ")", Order.class)
                        .append(one),
                ErrorCode.AMBIGUOUS_NAME,
                "placedAt matches the columns PLACEDAT and PLACED_AT");
        refused(
                () -> table("(sku STRING NOT NULL, " + others + ")", Order.class)
                        .append(one),
                ErrorCode.NULL_NOT_ALLOWED,
                "column SKU of record 1");
        refused(
                () -> table("(sku STRING, shop INT NOT NULL, " + others + ")", Order.class)
                        .append(one),
                ErrorCode.NULL_NOT_ALLOWED,
                "no field for the non-nullable column SHOP");
        refused(() -> session.table("t").as(String.class), ErrorCode.TYPE_MISMATCH, "not a record or bean");
    }

    @Test
    void mapsMayEachHaveKeysOfTheirOwnAndAMissingKeyIsNotNull() {
        session.execute("CREATE TABLE t (id INT, note STRING DEFAULT 'none', placed_at TIMESTAMP_LTZ, doc VARIANT)");
        Map<String, Object> nulled = new HashMap<>(Map.of("id", 4));
        nulled.put("note", null);
        TypedTable<Map<String, Object>> table = session.table("t").asMaps();

        table.append(List.of(
                Map.of(),
                Map.of("id", 1),
                Map.of("id", 2, "note", "given"),
                Map.of("id", 3, "placedAt", NOON, "doc", Map.of("a", List.of(1, 2.5))),
                nulled));

        assertThat(rows("SELECT id, note FROM t ORDER BY id"))
                .containsExactly("1|none", "2|given", "3|none", "4|NULL", "NULL|none");
        assertThat(table.scan(Expressions.equal("id", 3)).toList().get(0))
                .containsEntry("ID", 3L)
                .containsEntry("DOC", Map.of("a", List.of(1L, 2.5)));
        refused(
                () -> table.append(List.of(Map.of("id", 5), Map.of("nope", 1))),
                ErrorCode.COLUMN_NOT_FOUND,
                "nope is not a column",
                "record 2");
    }

    @Test
    void anUpsertOfMapsNeverErasesAValueThatAMapLacks() {
        session.execute("CREATE TABLE t (id INT, a STRING NOT NULL, b STRING)");
        session.execute("INSERT INTO t VALUES (1, 'a', 'b'), (2, 'a', 'b'), (3, 'a', 'b')");
        TypedTable<Map<String, Object>> table = session.table("t").asMaps();
        Upsert how = Upsert.byKey("id").deletedWhen("gone");
        Map<String, Object> narrow = Map.of("id", 2, "a", "new");
        Map<String, Object> wide = Map.of("id", 3, "a", "new", "b", "new");

        refused(
                () -> table.upsert(List.of(narrow, wide), how),
                ErrorCode.INVALID_ARGUMENT,
                "Record 1 lacks the field b");
        refused(
                () -> table.upsert(List.of(wide, narrow), how),
                ErrorCode.INVALID_ARGUMENT,
                "Record 2 lacks the field b");
        table.upsert(List.of(Map.of("id", 1, "gone", true), narrow, Map.of("id", 3, "gone", true)), how);

        assertThat(rows("SELECT * FROM t")).containsExactly("2|new|b");
    }

    @Test
    void rowsAndMapsOfOneTableCanBeWrittenToAnother() {
        session.execute("CREATE TABLE t (n NUMBER(6,2), v VARIANT, s OBJECT(d DATE, m MAP(INT, FLOAT)))");
        session.execute("""
                INSERT INTO t SELECT 1.5, PARSE_JSON(column1), PARSE_JSON('{"d": "2026-01-02", "m": {"1": 2}}')
                FROM VALUES ('"12"'), ('12'), ('{"a": [null, 0.1234567890123456789]}'), (NULL)""");
        session.execute("CREATE TABLE u LIKE t");
        List<String> expected = rows("SELECT * FROM t");

        session.table("u").as(Row.class).append(session.table("t").scan());
        assertThat(rows("SELECT * FROM u")).isEqualTo(expected);
        session.table("u").asMaps().overwrite(session.table("t").asMaps().scan());
        assertThat(rows("SELECT * FROM u")).isEqualTo(expected);
    }

    @Test
    void aBadRecordAfterManyGoodOnesChangesNothing() {
        TypedTable<Order> table = table("(id INT, sku VARCHAR(6), units INT, placed_at TIMESTAMP_TZ)", Order.class);
        session.execute("ALTER TABLE t CLUSTER BY (placed_at)");

        refused(
                () -> table.append(LongStream.range(50_000, 200_000).mapToObj(id -> order(id, 1))::iterator),
                ErrorCode.STRING_TOO_LONG,
                "record 50001");
        table.append(LongStream.range(0, 20_000).mapToObj(id -> order(id, 1))::iterator);

        assertThat(rows("SELECT COUNT(*), SUM(id) FROM t")).containsExactly("20000|199990000");
        assertThat(table.scan(Expressions.greaterThan(
                        "placed_at", NOON.plusSeconds(19_998).toString())))
                .containsExactly(order(19_999, 1));
    }

    @Test
    void aBufferThatTheCallerFillsAgainIsCopied() {
        record Chunk(byte[] raw) {}
        byte[] buffer = new byte[1];
        table(Chunk.class).append(LongStream.of(1, 2).mapToObj(n -> {
            Arrays.fill(buffer, (byte) n);
            return new Chunk(buffer);
        })::iterator);

        assertThat(rows("SELECT * FROM t")).containsExactly("01", "02");
    }
}
