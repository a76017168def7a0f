package dev.firn.query;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random documents against a model that knows them as Java maps and lists. */
class VariantRoundTripTest {
    private static final List<String> KEYS =
            List.of("a", "A", "zeta", "", "a b", "a.b", "*", "0", "\"", "\\", "\n", "é", "\uFFFD", "😀");

    @TempDir
    Path folder;

    private final Random random = new Random(20_241_220);

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void documentsPathsAndFlattenAgreeWithTheModel(int version) {
        List<Object> documents =
                Stream.generate(() -> value(3)).limit(400).collect(Collectors.toCollection(ArrayList::new));
        documents.add(IntStream.range(0, 300).mapToObj(i -> value(1)).toList());
        SortedMap<String, Object> wide = Json.newObject();
        IntStream.range(0, 300).forEach(i -> wide.put("key" + i, "x".repeat(i * 2)));
        documents.add(wide);
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute("CREATE ICEBERG TABLE t (id INT, v VARIANT) ICEBERG_VERSION = " + version);
            session.execute("INSERT INTO t SELECT index, value FROM TABLE(FLATTEN(PARSE_JSON(?)))", text(documents));

            assertThat(rows(session, "SELECT v FROM t ORDER BY id"))
                    .isEqualTo(
                            documents.stream().map(VariantRoundTripTest::text).toList());
            for (String key : KEYS) {
                assertThat(rows(session, "SELECT v[?], v[1][?] FROM t ORDER BY id", key, key))
                        .as("key %s", key)
                        .isEqualTo(documents.stream()
                                .map(each -> text(get(each, key)) + "|" + text(get(get(each, 1), key)))
                                .toList());
            }
            for (boolean recursive : List.of(false, true)) {
                List<String> expected = new ArrayList<>();
                IntStream.range(0, documents.size()).forEach(id -> flatten(id, documents.get(id), recursive, expected));
                assertThat(rows(
                                        session,
                                        "SELECT id, TO_VARIANT(key), index, value, LENGTH(TO_JSON(this)) FROM t, LATERAL FLATTEN(v, RECURSIVE => "
                                                + recursive + ")")
                                .stream()
                                .sorted())
                        .isEqualTo(expected.stream().sorted().toList());
            }
        }
    }

    @Test
    void shreddedVariantsAndNestedColumnsOfAnotherWriterAreReadExactly() throws Exception {
        Path landing = Files.createDirectory(folder.resolve("landing"));
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("""
                    COPY (SELECT id, CAST(CAST(doc AS JSON) AS VARIANT) AS v,
                                 {'n': [12345678901234567890123.45], 'u': CAST(18446744073709551615 AS UBIGINT),
                                  'day': DATE '2024-03-09', 'm': MAP {1: from_hex('5C00')}} AS s
                          FROM (VALUES (1, '{"zeta":1,"mid":null,"alpha":{"l":[1,"x"],"B":2}}'), (2, '{"zeta":"z"}'), (3, '[7]')) t(id, doc))
                    TO '%s' (SHREDDING {v: 'STRUCT(zeta BIGINT, mid VARCHAR, alpha STRUCT(l BIGINT[]))'})""".formatted(landing.resolve("a.parquet")));
        }
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session session = lake.session()) {
            session.execute("CREATE STAGE landing URL = '" + landing.toUri() + "' FILE_FORMAT = (TYPE = PARQUET)");

            assertThat(rows(session, "SELECT $1:v FROM @landing ORDER BY $1:id"))
                    .containsExactly(
                            "{\"alpha\":{\"B\":2,\"l\":[1,\"x\"]},\"mid\":null,\"zeta\":1}", "{\"zeta\":\"z\"}", "[7]");
            assertThat(rows(session, "SELECT DISTINCT $1:s FROM @landing"))
                    .containsExactly(
                            "{\"day\":\"2024-03-09\",\"m\":{\"1\":\"5C00\"},\"n\":[12345678901234567890123.45],\"u\":18446744073709551615}");
        }
    }

    private static String text(Object tree) {
        return tree == null ? "NULL" : Json.display(Json.text(tree));
    }

    private static Object get(Object tree, Object step) {
        if (tree instanceof List<?> elements) {
            return step instanceof Integer index && index < elements.size() ? elements.get(index) : null;
        }
        return tree instanceof Map<?, ?> members && step instanceof String ? members.get(step) : null;
    }

    private static void flatten(int id, Object tree, boolean recursive, List<String> rows) {
        Stream<?> steps = tree instanceof Map<?, ?> members
                ? members.keySet().stream()
                : IntStream.range(0, tree instanceof List<?> elements ? elements.size() : 0)
                        .boxed();
        long length = text(tree).codePoints().count();
        steps.forEach(step -> {
            String keyAndIndex = step instanceof String ? text(step) + "|NULL" : "NULL|" + step;
            rows.add(id + "|" + keyAndIndex + "|" + text(get(tree, step)) + "|" + length);
            if (recursive) {
                flatten(id, get(tree, step), true, rows);
            }
        });
    }

    private Object value(int depth) {
        return switch (random.nextInt(depth == 0 ? 7 : 14)) {
            case 0 -> Json.NULL;
            case 1 -> random.nextBoolean();
            case 2 -> key() + (char) random.nextInt(160) + key().repeat(random.nextInt(40));
            case 3 -> new BigDecimal(digits(126));
            case 4 -> new BigDecimal(digits(126), random.nextInt(39));
            case 5 -> new BigDecimal(digits(49), random.nextInt(12));
            case 6 -> Double.longBitsToDouble(random.nextLong());
            case 7, 8, 9 ->
                Stream.generate(() -> value(depth - 1)).limit(random.nextInt(4)).toList();
            default -> {
                SortedMap<String, Object> members = Json.newObject();
                IntStream.range(0, random.nextInt(5)).forEach(i -> members.put(key(), value(depth - 1)));
                yield members;
            }
        };
    }

    private BigInteger digits(int mostBits) {
        BigInteger size = new BigInteger(1 + random.nextInt(mostBits), random);
        return random.nextBoolean() ? size : size.negate();
    }

    private String key() {
        return KEYS.get(random.nextInt(KEYS.size()));
    }
}
