package dev.firn.catalog.internal.metastore;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;

/** A metastore in the current schema of a PostgreSQL database. */
public final class PostgresMetastore extends SqlMetastore {
    /** "Firn" in ASCII. An advisory lock, unlike one on a table, does not fight with autovacuum. */
    private static final int LOCK = 0x4669726e;

    /** The server ends a writer that stalls with the lock before those who wait for it give up. */
    private static final String BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED;"
            + " SET LOCAL idle_in_transaction_session_timeout = '1min'; SET LOCAL lock_timeout = '2min';"
            + " SELECT pg_advisory_xact_lock(" + LOCK + ")";

    private static final Map<String, String> DEFAULTS =
            Map.of("ApplicationName", "Firn", "tcpKeepAlive", "true", "socketTimeout", "180");

    private final PostgresUrl url;

    private PostgresMetastore(PostgresUrl url) {
        super("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", BEGIN_WRITING);
        this.url = url;
    }

    /** Connects, and makes the tables if there are none. */
    public static PostgresMetastore open(PostgresUrl url) {
        PostgresMetastore store = new PostgresMetastore(url);
        try {
            // Even IF NOT EXISTS needs the right to create, which only the first user need have.
            if (!store.holds("to_regclass('firn_history') IS NOT NULL")) {
                store.requireUnicode();
                store.createTables("TEXT COLLATE \"C\"", "BIGINT GENERATED ALWAYS AS IDENTITY");
            }
            return store;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Returns where the metastore physically is. */
    public MetastoreSite site() {
        return new PostgresSite(this, url);
    }

    private void requireUnicode() {
        if (!holds("current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')")) {
            throw ErrorCode.INVALID_OPTION
                    .error("The database " + url + " cannot hold every character")
                    .withRemedy("Create one with ENCODING 'UTF8'.");
        }
    }

    private boolean holds(String condition) {
        return reading(connection -> connection
                .query("SELECT " + condition, row -> row.getBoolean(1))
                .get(0));
    }

    @Override
    public boolean landed(String id) {
        // The server may still be at work on a commit whose connection broke. Until it is done, that holds the lock.
        return writing(connection -> isRecorded(connection, id));
    }

    @Override
    SqlConnection connect() {
        Properties properties = new Properties();
        properties.putAll(DEFAULTS);
        properties.putAll(url.parameters());
        try {
            Connection connection = driver().connect(url.address(), properties);
            if (connection == null) {
                throw new SQLException("The driver does not take the URL", "08001");
            }
            return new SqlConnection(connection, this::failure);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private FirnException failure(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "08000");
        FirnException failure = switch (state) {
            case "28000", "28P01", "08004" ->
                problem(
                        "refused the login",
                        "Give user and password in the URL, or as metastore_user and metastore_password.");
            case "3D000" -> problem("is a database that does not exist", "Create it first.");
            case "3F000" -> problem("has no schema for its tables", "Create the one that currentSchema names.");
            case "42501" ->
                problem("denies this user access", "Grant CREATE on its schema, and DML on the firn_ tables.");
            case "25006" -> problem("is read-only", "Connect to the primary server.");
            case "55P03" -> problem("stayed locked by another process", "Try again once that process has finished.");
            case "53300" ->
                problem("takes no more connections", "Run fewer statements at once, or raise max_connections.");
            case "22021", "54000" ->
                ErrorCode.LIMIT_EXCEEDED.error("PostgreSQL cannot store a name this long, or one with a NUL");
            default ->
                state.startsWith("08") || state.startsWith("57P")
                        ? problem(
                                "cannot be reached",
                                "Check the host, the port, the SSL settings, and that it is running.")
                        : problem("failed with SQLSTATE " + state, "See the server's log.");
        };
        return failure.on(url).causedBy(e);
    }

    private FirnException problem(String what, String remedy) {
        return ErrorCode.STORAGE_FAILURE
                .error("The metastore " + url + " " + what)
                .withRemedy(remedy);
    }

    /** DriverManager would offer the URL and the password to every other driver too. */
    private static Driver driver() throws SQLException {
        return ServiceLoader.load(Driver.class, PostgresMetastore.class.getClassLoader()).stream()
                .filter(provider -> provider.type().getName().equals("org.postgresql.Driver"))
                .findFirst()
                .orElseThrow(() -> new SQLException("org.postgresql:postgresql is not on the class path", "08001"))
                .get();
    }
}
