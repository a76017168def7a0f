package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.runtime.internal.session.Execution;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.Result;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements, one at a time. Every statement has rows, so {@code executeQuery} takes any; {@code execute} gives an
 * update count in their place for DML and DDL.
 */
class JdbcStatement extends JdbcObject<Statement> {
    /** SQL text with the values of its parameters. */
    record Call(String sql, List<@Nullable Object> parameters) {}

    private final JdbcConnection connection;
    private final List<Call> batch = new ArrayList<>();
    private volatile Runnable canceller = () -> {};
    private @Nullable JdbcResultSet result;
    private long updateCount = -1;
    private long maxRows;
    private int timeoutSeconds;
    private int fetchSize;
    private boolean poolable;
    private boolean closeOnCompletion;
    private volatile boolean closed;

    JdbcStatement(Class<? extends Statement> type, JdbcConnection connection) {
        super(type);
        this.connection = connection;
    }

    final OpenSession session() {
        return connection.session();
    }

    @Override
    boolean inTransaction() {
        return connection.inTransaction();
    }

    /** Returns the call for the methods that take their SQL as an argument. */
    Call callOf(String sql) {
        return new Call(sql, List.of());
    }

    private Result run(Call call) {
        discardResult();
        Execution next = connection.session().newExecution();
        canceller = next::cancel;
        return next.statement(SqlText.of(call.sql()), call.parameters(), Duration.ofSeconds(timeoutSeconds));
    }

    final ResultSet query(Call call) {
        return expose(run(call));
    }

    final long update(Call call) {
        updateCount = OpenSession.drain(run(call));
        return updateCount;
    }

    final boolean queryOrUpdate(Call call) {
        Result outcome = run(call);
        if (outcome.updateCount().isPresent()) {
            updateCount = OpenSession.drain(outcome);
            return false;
        }
        expose(outcome);
        return true;
    }

    final void enqueue(Call call) {
        batch.add(call);
    }

    private ResultSet expose(Result outcome) {
        result = new JdbcResultSet(session(), this, outcome.rows(), maxRows);
        return result.proxy();
    }

    private void discardResult() {
        JdbcResultSet open = result;
        result = null;
        updateCount = -1;
        if (open != null) {
            open.close();
        }
    }

    final void resultClosed(JdbcResultSet which) {
        if (closeOnCompletion && which == result) {
            close();
        }
    }

    static int saturated(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    private static long notNegative(String what, long value) {
        if (value < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " cannot be negative");
        }
        return value;
    }

    public ResultSet executeQuery(String sql) {
        return query(callOf(sql));
    }

    public boolean execute(String sql) {
        return queryOrUpdate(callOf(sql));
    }

    public int executeUpdate(String sql) {
        return saturated(executeLargeUpdate(sql));
    }

    public long executeLargeUpdate(String sql) {
        return update(callOf(sql));
    }

    public boolean execute(String sql, int generatedKeys) {
        return execute(sql);
    }

    public int executeUpdate(String sql, int generatedKeys) {
        return executeUpdate(sql);
    }

    public long executeLargeUpdate(String sql, int generatedKeys) {
        return executeLargeUpdate(sql);
    }

    /** No column generates keys. */
    public ResultSet getGeneratedKeys() {
        return JdbcCatalog.empty(session(), "GENERATED_KEY");
    }

    public void addBatch(String sql) {
        enqueue(callOf(sql));
    }

    public void clearBatch() {
        batch.clear();
    }

    public int[] executeBatch() throws BatchUpdateException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(JdbcStatement::saturated)
                .toArray();
    }

    public long[] executeLargeBatch() throws BatchUpdateException {
        discardResult();
        Batch run = new Batch(connection.session(), List.copyOf(batch), Duration.ofSeconds(timeoutSeconds));
        batch.clear();
        canceller = run::cancel;
        return run.run();
    }

    public @Nullable ResultSet getResultSet() {
        return result == null ? null : result.proxy();
    }

    public int getUpdateCount() {
        return saturated(updateCount);
    }

    public long getLargeUpdateCount() {
        return updateCount;
    }

    public boolean getMoreResults() {
        discardResult();
        return false;
    }

    public boolean getMoreResults(int current) {
        JdbcConnection.require(current != Statement.KEEP_CURRENT_RESULT, "Keeping several results open");
        return getMoreResults();
    }

    public void cancel() {
        canceller.run();
    }

    public void close() {
        closed = true;
        cancel();
        discardResult();
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    public void closeOnCompletion() {
        closeOnCompletion = true;
    }

    public boolean isCloseOnCompletion() {
        return closeOnCompletion;
    }

    public Connection getConnection() {
        return connection.proxy();
    }

    public int getQueryTimeout() {
        return timeoutSeconds;
    }

    public void setQueryTimeout(int seconds) {
        timeoutSeconds = saturated(notNegative("The query timeout", seconds));
    }

    public int getMaxRows() {
        return saturated(maxRows);
    }

    public long getLargeMaxRows() {
        return maxRows;
    }

    public void setMaxRows(int rows) {
        setLargeMaxRows(rows);
    }

    public void setLargeMaxRows(long rows) {
        maxRows = notNegative("The row limit", rows);
    }

    public int getMaxFieldSize() {
        return 0;
    }

    public void setMaxFieldSize(int bytes) {
        JdbcConnection.require(bytes == 0, "Cutting values to a size");
    }

    /** The text always goes to Firn as it is, and braces in it are SQL's own. */
    public void setEscapeProcessing(boolean enable) {}

    public int getFetchSize() {
        return fetchSize;
    }

    /** Takes the hint, which changes nothing: rows always stream. */
    public void setFetchSize(int rows) {
        fetchSize = saturated(notNegative("The fetch size", rows));
    }

    public int getFetchDirection() {
        return ResultSet.FETCH_FORWARD;
    }

    public void setFetchDirection(int direction) {
        JdbcConnection.require(direction == ResultSet.FETCH_FORWARD, "Fetching in any direction but forward");
    }

    public int getResultSetType() {
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    public int getResultSetConcurrency() {
        return ResultSet.CONCUR_READ_ONLY;
    }

    public int getResultSetHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    public boolean isPoolable() {
        return poolable;
    }

    public void setPoolable(boolean hint) {
        poolable = hint;
    }

    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    public void clearWarnings() {}
}
