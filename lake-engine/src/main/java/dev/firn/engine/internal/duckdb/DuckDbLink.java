package dev.firn.engine.internal.duckdb;

import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Cancellation;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One workspace's connection to DuckDB: it runs SQL, cancels it, and turns failures into Firn's errors. */
final class DuckDbLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbLink.class);
    private static final long CANCEL_AGAIN_MILLIS = 50;

    private final DuckDBConnection connection;
    private final Cancellation cancellation;
    private final Kernels.Calls calls;
    private volatile @Nullable Statement running;

    DuckDbLink(DuckDbWarehouse warehouse, Cancellation cancellation) {
        this.cancellation = cancellation;
        try {
            this.connection = warehouse.connect();
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        }
        this.calls = warehouse.kernels().callsFrom(warehouse, cancellation);
        cancellation.onRequest(this::interrupt);
    }

    /**
     * DuckDB ignores a cancellation while it is still planning, so the request is repeated until the statement stops.
     */
    private void interrupt() {
        Statement statement = running;
        if (statement != null) {
            try {
                statement.cancel();
            } catch (SQLException e) {
                LOG.debug("The statement had ended", e);
            }
            CompletableFuture.delayedExecutor(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::interrupt);
        }
    }

    DuckDBConnection connection() {
        return connection;
    }

    Kernels.Calls calls() {
        return calls;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /** Runs SQL. The caller closes the statement, which holds any result. */
    Statement run(String sql) throws SQLException {
        LOG.trace(sql);
        Statement statement = connection.createStatement();
        running = statement;
        try {
            cancellation.check();
            statement.execute(sql);
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        } finally {
            running = null;
        }
    }

    /**
     * Runs a query whose rows stream. The driver drops the message of a failure that comes before the first rows, so
     * such a query runs once more, into a table, to learn it. (Its chunk interface keeps that message, but takes a later
     * failure for the end of the rows.)
     */
    Statement stream(String query) throws SQLException {
        try {
            return run(query);
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
                run("CREATE OR REPLACE TEMP TABLE failed AS " + query).close();
            }
            throw e;
        }
    }

    FirnException explain(SQLException failure) {
        cancellation.check();
        return calls.failure(failure).orElseGet(() -> DuckDbErrors.of(failure));
    }

    @Override
    public void close() {
        try (calls) {
            connection.close();
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        }
    }
}
