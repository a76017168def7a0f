package dev.firn.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Spark's side of {@code dev.firn.it.peer.Spark}. See {@code Shell} for the protocol. */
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

    private static List<Object> cells(Row row) {
        return IntStream.range(0, row.size()).mapToObj(i -> cell(row.get(i))).toList();
    }

    private static Object cell(Object value) {
        Map<Object, Object> members = new LinkedHashMap<>();
        if (value instanceof Row row) {
            for (String name : row.schema().fieldNames()) {
                members.put(name, cell(row.getAs(name)));
            }
            return members;
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            CollectionConverters.asJava(map).forEach((key, each) -> members.put(cell(key), cell(each)));
            return members;
        }
        if (value instanceof scala.collection.Seq<?> list) {
            return CollectionConverters.asJava(list).stream()
                    .map(SparkShell::cell)
                    .toList();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().withUpperCase().formatHex(bytes);
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value == null ? null : value.toString();
    }
}
