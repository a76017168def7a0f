package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.run.Execution;
import dev.firn.statement.spi.run.Interpreter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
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
public class JdbcStatement extends BaseStatement {
    /** SQL text with the values of its parameters. */
    record BoundSql(String text, List<@Nullable Object> parameters) {}

    private final JdbcConnection connection;
    private final List<BoundSql> batch = new ArrayList<>();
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

    /** Returns what to run for the methods that take their SQL as an argument. */
    BoundSql unbound(String sql) throws SQLException {
        return new BoundSql(sql, List.of());
    }

    private Result start(BoundSql sql) {
        discardResult();
        Execution next = connection.session().newExecution();
        canceller = next::cancel;
        return next.statement(SqlText.of(sql.text()), sql.parameters(), Duration.ofSeconds(timeoutSeconds));
    }

    final ResultSet query(BoundSql sql) throws SQLException {
        return call(() -> expose(start(sql)));
    }

    final long update(BoundSql sql) throws SQLException {
        updateCount = call(() -> Interpreter.drain(start(sql)));
        return updateCount;
    }

    final boolean queryOrUpdate(BoundSql sql) throws SQLException {
        return call(() -> exposeOrCount(start(sql)));
    }

    private boolean exposeOrCount(Result outcome) {
        if (outcome.updateCount().isPresent()) {
            updateCount = Interpreter.drain(outcome);
            return false;
        }
        expose(outcome);
        return true;
    }

    final void enqueue(BoundSql sql) throws SQLException {
        checkOpen();
        batch.add(sql);
    }

    private ResultSet expose(Result outcome) {
        result = new JdbcResultSet(session(), this, outcome.rows(), maxRows);
        return result;
    }

    private void discardResult() {
        JdbcResultSet open = result;
        result = null;
        updateCount = -1;
        if (open != null) {
            open.release();
        }
    }

    final void resultClosed(JdbcResultSet which) {
        if (closeOnCompletion && which == result) {
            release();
        }
    }

    static int saturated(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    private long notNegative(String what, long value) throws SQLException {
        if (ifOpen(value) < 0) {
            throw failure(ErrorCode.INVALID_ARGUMENT.error(what + " cannot be negative"));
        }
        return value;
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return query(unbound(sql));
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return queryOrUpdate(unbound(sql));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return saturated(executeLargeUpdate(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(unbound(sql));
    }

    @Override
    public boolean execute(String sql, int generatedKeys) throws SQLException {
        return execute(sql);
    }

    @Override
    public int executeUpdate(String sql, int generatedKeys) throws SQLException {
        return executeUpdate(sql);
    }

    @Override
    public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        return executeLargeUpdate(sql);
    }

    /** No column generates keys. */
    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        return ifOpen(JdbcResultSet.empty(session(), "GENERATED_KEY"));
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        enqueue(unbound(sql));
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch.clear();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(JdbcStatement::saturated)
                .toArray();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        checkOpen();
        run(this::discardResult);
        Batch entries = new Batch(connection.session(), List.copyOf(batch), Duration.ofSeconds(timeoutSeconds));
        batch.clear();
        canceller = entries::cancel;
        return entries.run();
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return result;
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return ifOpen(saturated(updateCount));
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        return ifOpen(updateCount);
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        checkOpen();
        run(this::discardResult);
        return false;
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        require(current != Statement.KEEP_CURRENT_RESULT, "Keeping several results open");
        return getMoreResults();
    }

    @Override
    public void cancel() throws SQLException {
        checkOpen();
        run(canceller);
    }

    @Override
    public void close() throws SQLException {
        run(this::release);
    }

    private void release() {
        closed = true;
        canceller.run();
        discardResult();
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        checkOpen();
        closeOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() throws SQLException {
        return ifOpen(closeOnCompletion);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return ifOpen(connection);
    }

    @Override
    public int getQueryTimeout() throws SQLException {
        return ifOpen(timeoutSeconds);
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        timeoutSeconds = saturated(notNegative("The query timeout", seconds));
    }

    @Override
    public int getMaxRows() throws SQLException {
        return ifOpen(saturated(maxRows));
    }

    @Override
    public long getLargeMaxRows() throws SQLException {
        return ifOpen(maxRows);
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        maxRows = notNegative("The row limit", rows);
    }

    @Override
    public int getMaxFieldSize() throws SQLException {
        return ifOpen(0);
    }

    @Override
    public void setMaxFieldSize(int bytes) throws SQLException {
        require(bytes == 0, "Cutting values to a size");
    }

    /** The text always goes to Firn as it is, and braces in it are SQL's own. */
    @Override
    public void setEscapeProcessing(boolean enable) throws SQLException {
        checkOpen();
    }

    @Override
    public int getFetchSize() throws SQLException {
        return ifOpen(fetchSize);
    }

    /** Takes the hint, which changes nothing: rows always stream. */
    @Override
    public void setFetchSize(int rows) throws SQLException {
        fetchSize = saturated(notNegative("The fetch size", rows));
    }

    @Override
    public int getFetchDirection() throws SQLException {
        return ifOpen(ResultSet.FETCH_FORWARD);
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        require(direction == ResultSet.FETCH_FORWARD, "Fetching in any direction but forward");
    }

    @Override
    public int getResultSetType() throws SQLException {
        return ifOpen(ResultSet.TYPE_FORWARD_ONLY);
    }

    @Override
    public int getResultSetConcurrency() throws SQLException {
        return ifOpen(ResultSet.CONCUR_READ_ONLY);
    }

    @Override
    public int getResultSetHoldability() throws SQLException {
        return ifOpen(ResultSet.HOLD_CURSORS_OVER_COMMIT);
    }

    @Override
    public boolean isPoolable() throws SQLException {
        return ifOpen(poolable);
    }

    @Override
    public void setPoolable(boolean hint) throws SQLException {
        checkOpen();
        poolable = hint;
    }
}
