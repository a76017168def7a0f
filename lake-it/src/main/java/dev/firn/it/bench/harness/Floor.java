package dev.firn.it.bench.harness;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** DuckDB alone, with its default settings, on local Parquet: the least time that Firn's engine could take. */
public final class Floor implements AutoCloseable {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    public Floor() throws SQLException {
        execute("SET autoinstall_known_extensions = false");
    }

    public static String literal(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    public static String list(List<Path> files) {
        return files.stream().map(Floor::literal).collect(joining(", ", "[", "]"));
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public List<List<String>> query(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    cells.add(result.getString(column));
                }
                rows.add(cells);
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
