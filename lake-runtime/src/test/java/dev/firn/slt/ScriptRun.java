package dev.firn.slt;

import dev.firn.slt.Script.Entry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Applies the records of one script, through JDBC, to a new lakehouse in an empty folder. */
final class ScriptRun implements AutoCloseable {
    private final Path dir;
    private final Properties settings;
    private Connection connection;

    ScriptRun(Path dir) {
        this(dir, new Properties());
    }

    ScriptRun(Path dir, Properties settings) {
        this.dir = dir;
        this.settings = settings;
    }

    /** Returns one error for each record that failed. A failed set-up step ends the run. */
    List<AssertionError> failuresOf(String file, List<Entry> entries) throws IOException {
        List<AssertionError> failures = new ArrayList<>();
        for (Entry entry : entries) {
            try {
                apply(entry);
            } catch (AssertionError | SQLException e) {
                String state = e instanceof SQLException failure ? "[" + failure.getSQLState() + "] " : "";
                String where = file + ":" + entry.line() + ": ";
                failures.add(new AssertionError(where + state + e.getMessage(), bugBehind(e)));
                if (!entry.isCheck()) {
                    break;
                }
            }
        }
        return failures;
    }

    /** Only a bug's stack trace is worth printing. */
    private static Throwable bugBehind(Throwable failure) {
        return failure instanceof SQLException e && e.getSQLState().startsWith("XX") ? e.getCause() : null;
    }

    void apply(Entry entry) throws SQLException, IOException {
        String[] words = entry.head().split("\\s+", 2);
        String rest = words.length > 1 ? words[1] : "";
        List<String> body = entry.bodyIn(dir);
        switch (words[0]) {
            case "file" -> write(dir.resolve(rest), body);
            case "remove" -> Files.delete(dir.resolve(rest));
            case "reconnect" -> close();
            case "query" -> query(List.of(rest.split("\\s+")), body);
            case "statement" -> statement(rest, String.join("\n", body));
            default -> throw new AssertionError("unknown record: " + entry.head());
        }
    }

    private void statement(String expectation, String sql) throws SQLException {
        String[] words = expectation.split("\\s+", 2);
        String regex = words.length > 1 ? words[1] : "";
        switch (words[0]) {
            case "ok" -> execute(sql);
            case "error" -> expectFailure(sql, regex, false);
            case "unsupported" -> expectFailure(sql, regex, true);
            default -> throw new AssertionError("unknown expectation: " + expectation);
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection().createStatement()) {
            statement.executeLargeUpdate(sql);
        }
    }

    private void expectFailure(String sql, String regex, boolean unsupported) throws SQLException {
        connection();
        try {
            execute(sql);
        } catch (SQLException e) {
            if (e.getSQLState().startsWith("XX") || e.getSQLState().equals("0A000") != unsupported) {
                throw e;
            }
            if (!Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                    .matcher(e.getMessage())
                    .find()) {
                throw new AssertionError("error does not match /" + regex + "/: " + e.getMessage());
            }
            return;
        }
        throw new AssertionError("expected an error, but the statement succeeded");
    }

    private void query(List<String> options, List<String> body) throws SQLException {
        int rule = body.indexOf("----");
        if (rule < 0) {
            throw new AssertionError("query has no ---- line");
        }
        int at = options.indexOf("columns");
        List<String> labels = at < 0 ? List.of() : List.of(options.get(at + 1).split(","));
        List<String> expected = body.subList(rule + 1, body.size());
        try (Statement statement = connection().createStatement();
                ResultSet rows = statement.executeQuery(String.join("\n", body.subList(0, rule)))) {
            Result actual = Result.read(rows, labels);
            if (!actual.matches(expected, options.contains("rowsort"))) {
                throw new AssertionError("expected " + expected + " but got " + actual.rows());
            }
        }
    }

    private static void write(Path file, List<String> lines) throws IOException {
        Files.createDirectories(file.getParent());
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = file.toString().endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            for (String line : lines) {
                out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            connection = DriverManager.getConnection("jdbc:firn:" + dir.resolve("lake"), settings);
        }
        return connection;
    }

    @Override
    public void close() throws SQLException {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
