package dev.firn.conformance;

import static java.math.RoundingMode.HALF_UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Exact arithmetic on stored columns, whose bounds choose between its narrow and wide forms, against BigDecimal. */
class ArithmeticPropertyTest extends Queries {
    private static final List<Integer> PRECISIONS = List.of(1, 4, 9, 12, 17, 18, 19, 28, 38);
    private static final int PAIRS = Integer.getInteger("pairs", 30);
    private static final int ROWS = 12;

    private final Random random = new Random(5);

    @Test
    void everyOperatorAgreesWithBigDecimalOrReportsOverflow() {
        List<SqlType> types =
                IntStream.range(0, 2 * PAIRS).mapToObj(i -> type()).toList();
        List<List<BigDecimal>> columns = types.stream().map(this::values).toList();
        session.execute(
                "CREATE TABLE t (id INT, " + list(types.size(), i -> "c" + i + " " + name(types.get(i)), ", ") + ")");
        session.execute("INSERT INTO t VALUES "
                + list(
                        ROWS,
                        row -> "(" + row + ", "
                                + list(
                                        types.size(),
                                        i -> columns.get(i).get(row).toPlainString(),
                                        ", ") + ")",
                        ", "));
        for (int i = 0; i < types.size(); i += 2) {
            for (String operator : List.of("+", "-", "*", "/", "%")) {
                check(
                        "c" + i + operator + "c" + (i + 1),
                        operator,
                        columns.get(i),
                        columns.get(i + 1),
                        types.subList(i, i + 2));
            }
        }
    }

    @Test
    void aProductPastSixtyFourBitsInOneFileOfSeveralIsExact() {
        session.execute("CREATE TABLE lines (price NUMBER(12,2), quantity NUMBER(12,2))");
        session.execute("INSERT INTO lines VALUES (1.25, 2)");
        assertThat(rows("SELECT SUM(price * quantity * (1 - price)) FROM lines"))
                .containsExactly("-0.625000");
        session.execute("INSERT INTO lines VALUES (-9999999999.99, 9999999999.99)");
        assertThat(rows("SELECT SUM(price * quantity) FROM lines")).containsExactly("-99999999999799999997.5001");
    }

    private static void check(
            String expression, String operator, List<BigDecimal> a, List<BigDecimal> b, List<SqlType> types) {
        int s1 = types.get(0).scale();
        int s2 = types.get(1).scale();
        int scale = switch (operator) {
            case "*" -> Math.min(s1 + s2, Math.max(Math.max(s1, s2), 12));
            case "/" -> Math.max(s1, Math.min(s1 + 6, 12));
            default -> Math.max(s1, s2);
        };
        List<BigDecimal> expected = IntStream.range(0, ROWS)
                .mapToObj(i -> switch (operator) {
                    case "+" -> a.get(i).add(b.get(i));
                    case "-" -> a.get(i).subtract(b.get(i));
                    case "*" -> a.get(i).multiply(b.get(i));
                    case "/" -> a.get(i).divide(b.get(i), scale, HALF_UP);
                    default -> a.get(i).remainder(b.get(i));
                })
                .map(exact -> exact.setScale(scale, HALF_UP))
                .toList();
        boolean integers = !operator.equals("/") && types.stream().allMatch(SqlType.BIGINT::equals);
        String sql = "SELECT " + expression + " FROM t ORDER BY id";
        String what = types + " " + a + operator + b;
        if (expected.stream()
                .anyMatch(value -> integers ? value.unscaledValue().bitLength() > 63 : value.precision() > 38)) {
            assertThatThrownBy(() -> rows(sql), "%s", what)
                    .as("%s", what)
                    .hasFieldOrPropertyWithValue("code", ErrorCode.OUT_OF_RANGE);
        } else {
            assertThatCode(() -> assertThat(rows(sql))
                            .isEqualTo(expected.stream()
                                    .map(BigDecimal::toPlainString)
                                    .toList()))
                    .as("%s", what)
                    .doesNotThrowAnyException();
        }
    }

    private SqlType type() {
        int precision = any(PRECISIONS, random);
        return random.nextInt(5) == 0
                ? SqlType.BIGINT
                : SqlType.decimal(precision, random.nextInt(Math.min(precision, any(List.of(3, 7, 37), random)) + 1));
    }

    private static String name(SqlType type) {
        return type.equals(SqlType.BIGINT) ? "BIGINT" : type.toString();
    }

    /** Values are never zero, and are often the greatest of their length. */
    private List<BigDecimal> values(SqlType type) {
        int most = type.equals(SqlType.BIGINT) ? 18 : type.precision();
        int longest = random.nextBoolean() ? most : 1 + random.nextInt(most);
        return IntStream.range(0, ROWS)
                .mapToObj(row -> {
                    BigInteger nines = BigInteger.TEN
                            .pow(row == 0 ? longest : 1 + random.nextInt(longest))
                            .subtract(BigInteger.ONE);
                    BigInteger digits = row < 2
                            ? nines
                            : new BigInteger(140, random).mod(nines).add(BigInteger.ONE);
                    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
                })
                .toList();
    }
}
