package dev.firn.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Spark's side of {@code dev.firn.it.peer.Spark}. Reads one statement a line, as a JSON string, and answers each with
 * one line, {@code {"rows": [[...]]}} or {@code {"error": "..."}}. Ends when its input does.
 */
public final class SparkShell {
    private SparkShell() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        try (SparkSession spark = SparkSession.builder().getOrCreate();
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                answers.println(json.writeValueAsString(answer(spark, json.readValue(line, String.class))));
            }
        }
        System.exit(0);
    }

    private static Map<String, Object> answer(SparkSession spark, String sql) {
        try {
            List<Row> rows = spark.sql(sql).collectAsList();
            return Map.of("rows", rows.stream().map(SparkShell::cells).toList());
        } catch (Exception e) {
            e.printStackTrace();
            return Map.of("error", e.toString());
        }
    }

    private static List<String> cells(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(row::get)
                .map(value -> value instanceof BigDecimal number ? number.toPlainString() : value)
                .map(value -> value == null ? "NULL" : value.toString())
                .toList();
    }
}
