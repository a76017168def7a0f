package dev.firn.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The 22 queries of TPC-H at scale 0.01, against the answers in the jar of io.trino.tpch:tpch. */
class TpchTest {
    /** The answer to query 14 has 13 digits after the point, which a quotient has only if its dividend does. */
    private static final String FINE_PRICES =
            "WITH lineitem AS (SELECT * REPLACE (l_extendedprice::NUMBER(23,13) AS l_extendedprice) FROM lineitem)\n";

    @TempDir
    static Path dir;

    private static Lakehouse lake;
    private static Session session;

    @BeforeAll
    static void load() throws IOException {
        lake = Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
        Path files = Files.createDirectory(dir.resolve("files"));
        session.execute("CREATE STAGE generated URL = '" + files.toUri()
                + "' FILE_FORMAT = (TYPE = CSV FIELD_DELIMITER = '|')");
        for (TpchTable<?> table : TpchTable.getTables()) {
            List<String> lines = new ArrayList<>();
            for (TpchEntity row : table.createGenerator(0.01, 1, 1)) {
                lines.add(row.toLine());
            }
            Files.write(files.resolve(table.getTableName() + ".tbl"), lines);
            List<? extends TpchColumn<?>> columns = table.getColumns();
            String items = IntStream.range(0, columns.size())
                    .mapToObj(i -> "$" + (i + 1) + "::" + type(columns.get(i)) + " AS "
                            + columns.get(i).getColumnName())
                    .collect(joining(", "));
            session.execute(
                    "CREATE TABLE %1$s AS SELECT %2$s FROM @generated/%1$s.tbl".formatted(table.getTableName(), items));
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "NUMBER(12,2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    @TestFactory
    Stream<DynamicTest> eachQueryGivesThePublishedAnswer() {
        return IntStream.rangeClosed(1, 22).mapToObj(n -> DynamicTest.dynamicTest("q" + n, () -> check("q" + n)));
    }

    @Test
    void query14OverCentsHasTheScaleOfSnowflakesDivision() throws IOException {
        assertThat(session.query(resource("q14.sql")).toList())
                .map(Row::toString)
                .containsExactly("15.4865458123");
    }

    private static void check(String query) throws IOException {
        List<Row> rows = new ArrayList<>();
        session.executeScript(
                (query.equals("q14") ? FINE_PRICES : "") + resource(query + ".sql"),
                result -> result.forEach(rows::add),
                message -> {});
        List<String> expected = resource(query + ".result").lines().skip(1).toList();
        assertThat(rows).as(query).hasSameSizeAs(expected);
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            String[] cells = expected.get(i).split("\\|", -1);
            for (int column = 0; column < row.values().size(); column++) {
                assertThat(asPrinted(row, column, cells[column]))
                        .as("%s, row %s", query, row)
                        .isEqualTo(cells[column]);
            }
        }
    }

    /** Rounds a decimal to the digits that the answer shows. */
    private static String asPrinted(Row row, int column, String model) {
        return row.get(column) instanceof BigDecimal number
                ? number.setScale(new BigDecimal(model).scale(), RoundingMode.HALF_UP)
                        .toPlainString()
                : String.valueOf(row.text(column));
    }

    private static String resource(String name) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/" + name)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }
}
