package dev.firn.refresh;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** SQLite's rows at each refresh of a script. It is the judge because a rerun in Firn would share Firn's bugs. */
final class Oracle implements AutoCloseable {
    private final List<Connection> atRefresh = new ArrayList<>();

    Oracle(List<Step> script) throws SQLException {
        StringBuilder changes = new StringBuilder();
        for (Step step : script) {
            if (step.refreshes()) {
                atRefresh.add(DriverManager.getConnection("jdbc:sqlite::memory:"));
                run(atRefresh.get(atRefresh.size() - 1), changes.toString());
            } else if (step.kind() != Step.Kind.DEFINE) {
                changes.append(step.sqlite()).append(';');
            }
        }
    }

    private static void run(Connection database, String statements) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.executeUpdate(statements);
        }
    }

    void define(String table, String query) throws SQLException {
        for (Connection database : atRefresh) {
            run(database, "CREATE TABLE " + table + " AS " + query);
        }
    }

    /** Tells whether a query never gives more than some rows, and mostly gives one or more. */
    boolean isWorthRunning(String query, int maxRows) throws SQLException {
        int empty = 0;
        for (Connection database : atRefresh) {
            try (Statement statement = database.createStatement();
                    ResultSet result = statement.executeQuery(
                            "SELECT COUNT(*) FROM (SELECT 1 FROM (" + query + ") LIMIT " + (maxRows + 1) + ")")) {
                result.next();
                if (result.getInt(1) > maxRows) {
                    return false;
                }
                empty += result.getInt(1) == 0 ? 1 : 0;
            }
        }
        return empty <= atRefresh.size() / 2;
    }

    /** Returns a table's rows at a refresh, counted from 0. */
    Bag rows(String table, int refresh) throws SQLException {
        Bag rows = new Bag();
        try (Statement statement = atRefresh.get(refresh).createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            List<String> names = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                names.add(result.getMetaData().getColumnLabel(i));
            }
            while (result.next()) {
                List<Object> values = new ArrayList<>();
                for (int i = 1; i <= names.size(); i++) {
                    values.add(result.getObject(i));
                }
                rows.add(names, values::get, Dialect.SQLITE);
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        for (Connection database : atRefresh) {
            database.close();
        }
    }
}
