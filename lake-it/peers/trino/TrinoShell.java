import com.fasterxml.jackson.databind.ObjectMapper;
import io.trino.jdbc.Row;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TestingSession;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Trino's side of {@code dev.firn.it.peer.Trino}: a server on 127.0.0.1, and its client. See {@code Shell}. */
public final class TrinoShell {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Map<String, String> PROPERTIES =
            Map.of("query.max-hash-partition-count", "2", "query.min-hash-partition-count", "1");

    private TrinoShell() {}

    public static void main(String[] arguments) throws Exception {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        TestingTrinoServer server = arguments.length == 0 ? node() : cluster(Integer.parseInt(arguments[0]));
        String url = "jdbc:trino://127.0.0.1:" + server.getAddress().getPort();
        try (Connection trino = DriverManager.getConnection(url, "test", null);
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                answers.println(JSON.writeValueAsString(answer(trino, JSON.readValue(line, String.class))));
            }
        }
        System.exit(0);
    }

    private static TestingTrinoServer node() {
        TestingTrinoServer server = TestingTrinoServer.builder()
                .setProperties(PROPERTIES)
                .addProperty("query.max-memory-per-node", "65%")
                .build();
        server.installPlugin(new IcebergPlugin());
        return server;
    }

    /** Returns a coordinator that leaves the work to its workers. */
    private static TestingTrinoServer cluster(int workers) throws Exception {
        DistributedQueryRunner cluster = DistributedQueryRunner.builder(
                        TestingSession.testSessionBuilder().build())
                .setWorkerCount(workers)
                .setExtraProperties(PROPERTIES)
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                .build();
        cluster.installPlugin(new IcebergPlugin());
        return cluster.getCoordinator();
    }

    private static Map<String, Object> answer(Connection trino, String sql) {
        try (Statement statement = trino.createStatement()) {
            List<List<Object>> rows = new ArrayList<>();
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    // JDBC's own classes for times lose digits.
                    boolean time = result.getMetaData().getColumnTypeName(i).startsWith("time");
                    row.add(time ? result.getString(i) : cell(result.getObject(i)));
                }
                rows.add(row);
            }
            return Map.of("rows", rows);
        } catch (SQLException e) {
            e.printStackTrace();
            StringBuilder reasons = new StringBuilder();
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                reasons.append(cause.getMessage()).append('\n');
            }
            return Map.of("error", reasons.toString());
        }
    }

    private static Object cell(Object value) {
        return switch (value) {
            case null -> null;
            case BigDecimal number -> number.toPlainString();
            case byte[] bytes -> HexFormat.of().withUpperCase().formatHex(bytes);
            case Array array -> cell(elements(array));
            case List<?> list -> list.stream().map(TrinoShell::cell).toList();
            case Map<?, ?> map -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((key, each) -> entries.put(cell(key), cell(each)));
                yield entries;
            }
            case Row row -> {
                Map<String, Object> members = new LinkedHashMap<>();
                row.getFields().forEach(field -> members.put(field.getName().orElse(""), cell(field.getValue())));
                yield members;
            }
            default -> value.toString();
        };
    }

    private static List<Object> elements(Array array) {
        try {
            return Arrays.asList((Object[]) array.getArray());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
