package dev.firn.engine.internal.duckdb;

import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Cancellation;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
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
        await(statement, () -> statement.execute(sql));
        return statement;
    }

    /**
     * Readies a query. The caller runs the statement through {@link #await}, and closes it. The query is passed as a
     * parameter, because DuckDB would plan its text once here and again when it runs.
     */
    DuckDBPreparedStatement prepare(String query) throws SQLException {
        LOG.trace(query);
        cancellation.check();
        DuckDBPreparedStatement statement =
                connection.prepareStatement("FROM query(?)").unwrap(DuckDBPreparedStatement.class);
        statement.setString(1, query);
        return statement;
    }

    /** A call that runs a statement. */
    interface Run<T> {
        T call() throws SQLException;
    }

    /** Runs a statement so that a cancellation reaches it, and closes it if it fails. */
    <T> T await(Statement statement, Run<T> run) throws SQLException {
        running = statement;
        try {
            cancellation.check();
            return run.call();
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        } finally {
            running = null;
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
