package dev.firn.runtime.internal.jdbc;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.statement.spi.session.SessionParameter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection: one session. JDBC's catalog is Firn's database. */
public final class JdbcConnection extends BaseConnection {
    private final HostedLakehouse lake;
    private final OpenSession session;
    private final Runnable afterClose;
    private final AtomicBoolean closed = new AtomicBoolean();

    private final Properties clientInfo = new Properties();
    private int networkTimeout;

    /**
     * Makes a connection that owns a session.
     *
     * @param afterClose runs once, when the session has been closed
     */
    JdbcConnection(HostedLakehouse lake, Session session, Runnable afterClose) {
        this.lake = lake;
        this.session = (OpenSession) session;
        this.afterClose = afterClose;
    }

    OpenSession session() {
        return session;
    }

    @Override
    boolean inTransaction() {
        return session.inTransaction();
    }

    @Override
    public Statement createStatement() throws SQLException {
        return ifOpen(new JdbcStatement(Statement.class, this));
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        requirePlainCursor(type, concurrency);
        return createStatement();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return ifOpen(new JdbcPreparedStatement(this, sql));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        requirePlainCursor(type, concurrency);
        return prepareStatement(sql);
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        setHoldability(holdability);
        return createStatement(type, concurrency);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        setHoldability(holdability);
        return prepareStatement(sql, type, concurrency);
    }

    /** No column generates keys, so there are none to return. */
    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return prepareStatement(sql);
    }

    private void requirePlainCursor(int type, int concurrency) throws SQLException {
        require(
                type == ResultSet.TYPE_FORWARD_ONLY && concurrency == ResultSet.CONCUR_READ_ONLY,
                "A scrollable or updatable result");
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        return ifOpen(new JdbcDatabaseMetaData(this, FirnDriver.PREFIX + lake.location()));
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        return ifOpen(sql);
    }

    @Override
    public @Nullable String getCatalog() throws SQLException {
        return current(0);
    }

    @Override
    public void setCatalog(String database) throws SQLException {
        execute("USE DATABASE " + quoted(database));
    }

    @Override
    public @Nullable String getSchema() throws SQLException {
        return current(1);
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        execute("USE SCHEMA " + quoted(schema));
    }

    private void execute(String sql) throws SQLException {
        call(() -> session.execute(sql));
    }

    private @Nullable String current(int level) throws SQLException {
        checkOpen();
        return session.state().path().stream().skip(level).findFirst().orElse(null);
    }

    /** Quotes even a plain word, which may be a reserved one. */
    private static String quoted(String name) {
        String spelled = Name.quote(name);
        return spelled.equals(name) ? '"' + name + '"' : spelled;
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return ifOpen(session.state().flag(SessionParameter.AUTOCOMMIT));
    }

    /** As JDBC has it, a change of mode commits, and a call that changes nothing does not. */
    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        if (autoCommit != getAutoCommit()) {
            execute("ALTER SESSION SET AUTOCOMMIT = " + autoCommit);
        }
    }

    @Override
    public void commit() throws SQLException {
        requireTransaction("commit");
        execute("COMMIT");
    }

    @Override
    public void rollback() throws SQLException {
        requireTransaction("roll back");
        execute("ROLLBACK");
    }

    private void requireTransaction(String verb) throws SQLException {
        if (getAutoCommit() && !session.inTransaction()) {
            throw failure(
                    ErrorCode.INVALID_TRANSACTION_STATE.error("There is nothing to " + verb + ": autocommit is on"));
        }
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        return ifOpen(Connection.TRANSACTION_READ_COMMITTED);
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        require(level == Connection.TRANSACTION_READ_COMMITTED, "Any isolation level but READ COMMITTED");
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return ifOpen(session.isReadOnly());
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        checkOpen();
        session.setReadOnly(readOnly);
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        require(holdability == getHoldability(), "Closing results at a commit");
    }

    @Override
    public Map<String, Class<?>> getTypeMap() throws SQLException {
        return ifOpen(new HashMap<>());
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        return ifOpen(networkTimeout);
    }

    /** Pools set this. It is kept, and has no meaning, as no network lies between a connection and its engine. */
    @Override
    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        checkOpen();
        networkTimeout = milliseconds;
    }

    @Override
    public int getHoldability() throws SQLException {
        return ifOpen(ResultSet.HOLD_CURSORS_OVER_COMMIT);
    }

    @Override
    public Properties getClientInfo() throws SQLException {
        return ifOpen((Properties) clientInfo.clone());
    }

    @Override
    public @Nullable String getClientInfo(String name) throws SQLException {
        checkOpen();
        return clientInfo.getProperty(name);
    }

    @Override
    public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
        checkOpenForClientInfo();
        clientInfo.compute(name, (key, old) -> value);
    }

    @Override
    public void setClientInfo(Properties properties) throws SQLClientInfoException {
        checkOpenForClientInfo();
        clientInfo.clear();
        clientInfo.putAll(properties);
    }

    /** The setters of client info are the only methods that may not throw a plain SQLException. */
    private void checkOpenForClientInfo() throws SQLClientInfoException {
        try {
            checkOpen();
        } catch (SQLException e) {
            throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
        }
    }

    @Override
    public boolean isValid(int timeoutSeconds) {
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return closed.get() || lake.isClosed();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        close();
    }

    @Override
    public void close() throws SQLException {
        if (closed.compareAndSet(false, true)) {
            try {
                run(session::close);
            } finally {
                run(afterClose);
            }
        }
    }
}
