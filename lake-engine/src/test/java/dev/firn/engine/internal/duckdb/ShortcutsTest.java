package dev.firn.engine.internal.duckdb;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.DATE;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.api.SqlType.NUMBER;
import static dev.firn.api.SqlType.TIME;
import static dev.firn.api.SqlType.TIMESTAMP_LTZ;
import static dev.firn.api.SqlType.TIMESTAMP_NTZ;
import static dev.firn.api.SqlType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A call over columns, which takes its shortcut, gives what the same call gives over constants, which its kernel folds.
 * In the calls below a type stands for a column of that type, and anything else for a constant.
 */
class ShortcutsTest {
    private static final int MOST_ROWS = 150;
    private static final int MOST_FAILURES = 1;
    private static final SqlType MONEY = SqlType.decimal(12, 2);
    private static final List<SqlType> NUMBERS =
            List.of(SqlType.integer(4), BIGINT, MONEY, SqlType.decimal(18, 6), NUMBER, SqlType.decimal(38, 12), DOUBLE);
    private static final List<String> PARTS =
            List.of("year quarter month week day hour minute second ms us".split(" "));
    private static Warehouse warehouse;

    private final Random random = new Random(3);
    private final List<String> differences = new ArrayList<>();
    private CallSite site = site("UTC", 0);

    @BeforeAll
    static void openWarehouse(@TempDir Path scratch) {
        warehouse = new DuckDbWarehouse(new DuckDbLimits(Optional.empty(), Optional.of(1), scratch, Optional.empty()));
    }

    @AfterAll
    static void closeWarehouse() {
        warehouse.close();
    }

    @AfterEach
    void nothingDiffered() {
        assertThat(differences).isEmpty();
    }

    @Test
    void arithmeticAgrees() {
        for (SqlType left : NUMBERS) {
            each("UNARY -,ABS", left);
            NUMBERS.forEach(right -> each("+,-,*,/,%", left, right));
        }
        each("BITAND,BITOR,BITXOR", BIGINT, BIGINT);
    }

    @Test
    void roundingAndMathematicsAgree() {
        for (SqlType type : NUMBERS) {
            Stream.of(0L, 1L, 5L).forEach(scale -> each("ROUND,CEIL,FLOOR,TRUNC", type, scale));
        }
        each(
                "SQUARE,SQRT,CBRT,EXP,LN,SIN,COS,TAN,COT,ASIN,ACOS,ATAN,SINH,COSH,TANH,ACOSH,ATANH,DEGREES,RADIANS",
                DOUBLE);
        each("POWER,LOG,ATAN2", DOUBLE, DOUBLE);
    }

    @Test
    void castsAgree() {
        List<SqlType> types = new ArrayList<>(NUMBERS);
        types.addAll(List.of(VARCHAR, BOOLEAN, DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ));
        for (SqlType from : types) {
            Stream.concat(types.stream(), Stream.of(SqlType.varchar(3), SqlType.VARIANT))
                    .filter(to -> Operations.castExists(from, to))
                    .forEach(to -> {
                        compare("TRY_CAST to " + to, values -> Casts.cast(site, values.get(0), to, true), from);
                        compare("CAST to " + to, values -> site.cast(values.get(0), to), from);
                    });
        }
    }

    @Test
    void stringsAgree() {
        each("LENGTH,UPPER,LOWER,REVERSE", VARCHAR);
        each("CONCAT,POSITION", VARCHAR, VARCHAR);
        each("SUBSTR", VARCHAR, BIGINT);
        each("SUBSTR", VARCHAR, BIGINT, BIGINT);
        each("LPAD,RPAD", VARCHAR, SqlType.integer(4), VARCHAR);
        each("BASE64_ENCODE", BINARY);
        for (String part : List.of("", "a", "😀")) {
            each("REPLACE", VARCHAR, part, VARCHAR);
            each("POSITION", part, VARCHAR);
        }
    }

    @Test
    void regularExpressionsAgree() {
        for (String pattern :
                List.of("", "a*", "\\d+", "^.", ".$", "\\b", "(\\w)(b?)", "a|ab", "[[:alpha:]é]{2}", "\\s*", "(")) {
            for (String flags : List.of("", "ime", "s")) {
                each("REGEXP_LIKE", VARCHAR, pattern, flags);
                each("REGEXP_SUBSTR", VARCHAR, pattern, 1L, 1L, flags);
                each("REGEXP_REPLACE", VARCHAR, pattern, "<\\0>", 1L, 0L, flags);
            }
            each("REGEXP_REPLACE", VARCHAR, pattern, "\\1", 1L, 1L);
        }
    }

    @Test
    void datesAgree() {
        for (SqlType type : List.of(DATE, TIMESTAMP_NTZ, TIMESTAMP_LTZ)) {
            each("YEAR,QUARTER,MONTH,DAY,DAYOFYEAR,DAYOFWEEKISO,WEEKISO,HOUR,MINUTE,SECOND,LAST_DAY", type);
            Stream.of("ns", "epoch_second", "epoch_millisecond").forEach(part -> each("DATE_PART", part, type));
            for (String part : PARTS) {
                each("DATEADD", part, BIGINT, type);
                each("DATEDIFF", part, type, type);
                each("DATE_TRUNC", part, type);
            }
        }
        each("HOUR,MINUTE,SECOND", TIME);
        each("DATEADD", "minute", BIGINT, TIME);
        each("DATEDIFF", "minute", TIME, TIME);
        each("DATE_FROM_PARTS", SqlType.integer(4), SqlType.integer(2), BIGINT);
    }

    @Test
    void weeksAgreeWhereverTheyStart() {
        for (int start = 0; start <= 7; start++) {
            site = site("UTC", start);
            each("DAYOFWEEK,WEEK,YEAROFWEEK", TIMESTAMP_NTZ);
            each("DATE_TRUNC", "week", DATE);
            each("DATEDIFF", "week", DATE, DATE);
        }
    }

    @Test
    void timeZonesAgree() {
        for (String zone : List.of("America/New_York", "Asia/Kolkata", "Pacific/Apia", "Etc/GMT+5")) {
            site = site(zone, 0);
            each("TO_TIMESTAMP_NTZ,TO_DATE,TO_TIME", TIMESTAMP_LTZ);
            each("TO_TIMESTAMP_LTZ", TIMESTAMP_NTZ);
            each("TO_TIMESTAMP_LTZ", DATE);
            each("CONVERT_TIMEZONE", zone, "Europe/Oslo", TIMESTAMP_NTZ);
        }
    }

    @Test
    void formatModelsAgree() {
        for (String model : List.of(
                "YYYY-MM-DD",
                "DD/MM/YYYY",
                "YYYYMMDD",
                "DD-MON-YYYY",
                "YYYY-MM-DD HH24:MI:SS.FF6",
                "DY MMMM YY HH12 AM FF FF3 100%")) {
            each("TO_CHAR", DATE, model);
            each("TO_CHAR", TIMESTAMP_LTZ, model);
            each("TO_DATE,TRY_TO_TIMESTAMP", VARCHAR, model);
        }
        Stream.of(0L, 3L, 6L).forEach(scale -> each("TO_TIMESTAMP,TO_TIMESTAMP_LTZ", BIGINT, scale));
    }

    private static CallSite site(String zone, int weekStart) {
        return Functions.site(
                new Environment(ZoneId.of(zone), Instant.EPOCH, weekStart, Map.of(), List.of()), Position.NONE);
    }

    private void each(String names, Object... arguments) {
        for (String name : names.split(",", -1)) {
            compare(name, values -> site.call(name, values), arguments);
        }
    }

    private void compare(String name, Function<List<Expr>, Expr> call, Object... arguments) {
        List<List<Expr>> rows = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        try (Workspace workspace = warehouse.open(new Cancellation())) {
            int failures = 0;
            for (List<Expr> row : rows(arguments)) {
                if (call.apply(row) instanceof Expr.Constant folded) {
                    rows.add(row);
                    expected.add(folded.value());
                } else if (failures++ < MOST_FAILURES) {
                    // What does not fold fails in its kernel, and so must fail in the warehouse.
                    Object result =
                            run(workspace, call, arguments, List.of(row)).get(0);
                    note(result instanceof ErrorCode code && code != ErrorCode.INTERNAL, name, row, "an error", result);
                }
            }
            assertThat(rows).as("rows that %s folds", name).isNotEmpty();
            List<Object> actual = run(workspace, call, arguments, rows);
            IntStream.range(0, rows.size())
                    .filter(i -> !same(expected.get(i), actual.get(i)))
                    .limit(1)
                    .forEach(i -> note(false, name, rows.get(i), expected.get(i), actual.get(i)));
        }
    }

    private void note(boolean agrees, String name, List<Expr> row, Object expected, Object actual) {
        if (!agrees) {
            differences.add(name + row + " should give " + expected + ", not " + actual + "\n");
        }
    }

    /** Two mathematical libraries may differ in the last bits. */
    private static boolean same(Object expected, Object actual) {
        return Objects.deepEquals(expected, actual)
                || (expected instanceof Double a && actual instanceof Double b && Math.abs(a - b) <= 2 * Math.ulp(a));
    }

    /** Returns every combination of the arguments' values, or a sample if there are many. */
    private List<List<Expr>> rows(Object[] arguments) {
        List<List<Expr>> rows = List.of(List.of());
        for (Object argument : arguments) {
            List<Expr> choices = argument instanceof SqlType type
                    ? AwkwardValues.of(type).stream()
                            .<Expr>map(value -> new Expr.Constant(value, type))
                            .toList()
                    : List.of(argument instanceof Long whole ? Exprs.of(whole) : Exprs.of((String) argument));
            rows = rows.stream()
                    .flatMap(row -> choices.stream()
                            .map(next ->
                                    Stream.concat(row.stream(), Stream.of(next)).toList()))
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        Collections.shuffle(rows, random);
        return rows.subList(0, Math.min(rows.size(), MOST_ROWS));
    }

    /** Returns the call's value for each row; if the query fails, its error code for each. */
    private static List<Object> run(
            Workspace workspace, Function<List<Expr>, Expr> call, Object[] arguments, List<List<Expr>> rows) {
        List<Field> fields = IntStream.range(0, arguments.length)
                .mapToObj(i -> new Field("C" + i, rows.get(0).get(i).type()))
                .toList();
        Stream<Row> loaded = rows.stream()
                .map(row -> new Row(
                        fields,
                        row.stream()
                                .map(value -> ((Expr.Constant) value).value())
                                .toList()));
        Plan input = workspace.load(fields, loaded.iterator()).scan();
        List<Expr> operands = IntStream.range(0, arguments.length)
                .mapToObj(i -> arguments[i] instanceof SqlType
                        ? input.output().get(i).reference()
                        : rows.get(0).get(i))
                .toList();
        List<Object> results = new ArrayList<>();
        try (Rows result =
                workspace.query(new Plan.Project(input, List.of(Assignment.of("R", call.apply(operands)))))) {
            result.forEach(row -> results.add(row.get(0)));
            return results;
        } catch (FirnException e) {
            return Collections.nCopies(rows.size(), e.code());
        }
    }
}
