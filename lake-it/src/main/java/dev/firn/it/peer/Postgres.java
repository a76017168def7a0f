package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.sql.SQLException;
import java.util.UUID;

/** The PostgreSQL that {@code lake-it/run} started. */
public final class Postgres {
    public static final String USER = "firn";
    public static final String PASSWORD = "testsecret";

    private Postgres() {}

    /** Makes an empty database, and returns its JDBC URL, without the login. */
    public static String newDatabase() {
        String name = "firn_" + UUID.randomUUID().toString().replace("-", "");
        // A collation that is not by code point, as most servers have.
        execute(url("postgres"), "CREATE DATABASE " + name + " TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
        return url(name);
    }

    public static String url(String database) {
        return "jdbc:postgresql://" + Environment.variable("FIRN_IT_POSTGRES") + "/" + database;
    }

    public static String withLogin(String url) {
        return url + "?user=" + USER + "&password=" + PASSWORD;
    }

    public static void execute(String url, String sql) {
        try (java.sql.Connection connection = java.sql.DriverManager.getConnection(withLogin(url));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
