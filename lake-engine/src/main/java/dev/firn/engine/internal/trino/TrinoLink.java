package dev.firn.engine.internal.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.engine.internal.trino.sql.TrinoErrors;
import dev.firn.engine.spi.warehouse.Cancellation;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's connection to Trino. It runs SQL, stops it when the statement is cancelled, and explains its failures. */
final class TrinoLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrinoLink.class);
    private static final String DRIVER = "io.trino.jdbc.TrinoDriver";
    private static final Pattern QUERY_ID = Pattern.compile("\\(#(\\w+)\\)");
    private static final long CANCEL_AGAIN_MILLIS = 100;

    // Trino's StandardErrorCode, which its driver reports as the vendor's code.
    private static final int PERMISSION_DENIED = 4;
    private static final int FIRST_LACK_OF_RESOURCES = 0x2_0000;
    private static final int LAST_LACK_OF_RESOURCES = 0x2_FFFF;

    private final TrinoWarehouse warehouse;
    private final String comment;
    private final Cancellation cancellation;
    private final AtomicReference<@Nullable Statement> running = new AtomicReference<>();
    private @Nullable Connection connection;

    /** Each query begins with a comment that holds the label, by which it can be found in Trino's own history. */
    TrinoLink(TrinoWarehouse warehouse, String label, Cancellation cancellation) {
        this.warehouse = warehouse;
        this.comment = "/* firn " + label + " */ ";
        this.cancellation = cancellation;
        cancellation.onRequest(this::cancel);
    }

    /** Runs a statement that gives no rows, and returns how many it wrote. */
    long execute(String sql) throws SQLException {
        try (Statement statement = start()) {
            long count = statement.executeLargeUpdate(comment + sql);
            cancellation.check();
            return count;
        } finally {
            running.set(null);
        }
    }

    /** Starts a query, which can be cancelled until its rows are {@linkplain #finish finished}. */
    ResultSet query(String sql) {
        try {
            return start().executeQuery(comment + sql);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** Stops the query whose rows are being read. */
    void finish() {
        Statement statement = running.getAndSet(null);
        if (statement != null) {
            quietly(statement);
        }
    }

    private Statement start() throws SQLException {
        if (connection == null) {
            connection = driver().connect(warehouse.cluster().url(), warehouse.properties());
            speakEnglish(connection);
        }
        Statement statement = connection.createStatement();
        running.set(statement);
        cancellation.check();
        return statement;
    }

    /** Trino formats numbers and names months in the connection's locale, which the driver takes from no property. */
    private static void speakEnglish(Connection connection) throws SQLException {
        try {
            connection.getClass().getMethod("setLocale", Locale.class).invoke(connection, Locale.US);
        } catch (ReflectiveOperationException e) {
            throw new SQLException(e);
        }
    }

    static Driver driver() {
        try {
            return Class.forName(DRIVER)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw ErrorCode.INVALID_STATE
                    .error("A warehouse of type TRINO needs Trino's JDBC driver")
                    .withRemedy("Add io.trino:trino-jdbc to the class path.")
                    .causedBy(e);
        }
    }

    /** The driver ignores a cancellation until Trino has first answered, so the request is repeated. */
    private void cancel() {
        Statement statement = running.get();
        if (statement == null) {
            return;
        }
        Thread thread = new Thread(
                () -> {
                    try {
                        while (statement.equals(running.get())) {
                            statement.cancel();
                            Thread.sleep(CANCEL_AGAIN_MILLIS);
                        }
                    } catch (SQLException | InterruptedException e) {
                        // The statement has been closed, which stops it too.
                    }
                },
                "firn-cancel");
        thread.setDaemon(true);
        thread.start();
    }

    /** Tells whether a failure came from Trino itself, and not from a cluster that is down or refuses the login. */
    static boolean wasAnswered(SQLException failure) {
        return QUERY_ID.matcher(String.valueOf(failure.getMessage())).find();
    }

    /** Returns the error for a failure; if the statement was cancelled, it throws that one. */
    FirnException explain(SQLException failure) {
        cancellation.check();
        Matcher query = QUERY_ID.matcher(String.valueOf(failure.getMessage()));
        if (!query.find()) {
            return ErrorCode.WAREHOUSE_FAILURE
                    .error("Warehouse " + warehouse.name() + " got no answer from Trino")
                    .on(warehouse.name())
                    .withRemedy("Check that " + warehouse.cluster().url()
                            + " is up and accepts the login, and run the statement again.")
                    .causedBy(failure);
        }
        if (String.valueOf(failure.getMessage()).contains("open writers for partitions")) {
            return ErrorCode.OUT_OF_RESOURCES
                    .error("The rows fall in more partitions than warehouse " + warehouse.name() + " writes at once")
                    .on(warehouse.name())
                    .withRemedy("Raise iceberg.max-partitions-per-writer in Trino's catalog.")
                    .causedBy(failure);
        }
        int code = failure.getErrorCode();
        FirnException error = code == PERMISSION_DENIED
                ? ErrorCode.NOT_AUTHORIZED.error("Trino denies the user of warehouse " + warehouse.name() + " access")
                : code >= FIRST_LACK_OF_RESOURCES && code <= LAST_LACK_OF_RESOURCES
                        ? ErrorCode.OUT_OF_RESOURCES.error("The query is past a limit of warehouse " + warehouse.name())
                        : ErrorCode.WAREHOUSE_FAILURE.error("The query failed on warehouse " + warehouse.name());
        return TrinoErrors.of(failure)
                .orElseGet(() -> error.on(warehouse.name())
                        .withRemedy("Trino's record of its query " + query.group(1) + " says why.")
                        .causedBy(failure));
    }

    @Override
    public void close() {
        finish();
        if (connection != null) {
            quietly(connection);
        }
    }

    private static void quietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            // Trino cancels a query whose client has stopped polling.
            LOG.debug("Trino was not told to stop", e);
        }
    }
}
