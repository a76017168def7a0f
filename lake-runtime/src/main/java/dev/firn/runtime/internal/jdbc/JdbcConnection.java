package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.statement.spi.session.Parameter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection: one session. JDBC's catalog is Firn's database. */
final class JdbcConnection extends JdbcObject<Connection> {
    private final String url;
    private final SharedLakehouses.Lease lease;
    private final OpenSession session;
    private final AtomicBoolean closed = new AtomicBoolean();

    private final Properties clientInfo = new Properties();
    private int networkTimeout;

    JdbcConnection(String url, SharedLakehouses.Lease lease) {
        super(Connection.class);
        this.url = url;
        this.lease = lease;
        this.session = lease.lake().session();
    }

    OpenSession session() {
        return session;
    }

    @Override
    boolean inTransaction() {
        return session.inTransaction();
    }

    static void require(boolean supported, String feature) {
        if (!supported) {
            throw ErrorCode.UNSUPPORTED.error(feature + " is not supported");
        }
    }

    public Statement createStatement() {
        return new JdbcStatement(Statement.class, this).proxy();
    }

    public Statement createStatement(int type, int concurrency) {
        requirePlainCursor(type, concurrency);
        return createStatement();
    }

    public Statement prepareStatement(String sql) {
        return new JdbcPreparedStatement(this, sql).proxy();
    }

    public Statement prepareStatement(String sql, int type, int concurrency) {
        requirePlainCursor(type, concurrency);
        return prepareStatement(sql);
    }

    public Statement createStatement(int type, int concurrency, int holdability) {
        setHoldability(holdability);
        return createStatement(type, concurrency);
    }

    public Statement prepareStatement(String sql, int type, int concurrency, int holdability) {
        setHoldability(holdability);
        return prepareStatement(sql, type, concurrency);
    }

    /** No column generates keys, so there are none to return. */
    public Statement prepareStatement(String sql, int generatedKeys) {
        return prepareStatement(sql);
    }

    private static void requirePlainCursor(int type, int concurrency) {
        require(
                type == ResultSet.TYPE_FORWARD_ONLY && concurrency == ResultSet.CONCUR_READ_ONLY,
                "A scrollable or updatable result");
    }

    public DatabaseMetaData getMetaData() {
        return new JdbcDatabase(this, url).proxy();
    }

    public String nativeSQL(String sql) {
        return sql;
    }

    public @Nullable String getCatalog() {
        return current(0);
    }

    public void setCatalog(String database) {
        session.execute("USE DATABASE " + quoted(database));
    }

    public @Nullable String getSchema() {
        return current(1);
    }

    public void setSchema(String schema) {
        session.execute("USE SCHEMA " + quoted(schema));
    }

    private @Nullable String current(int level) {
        return session.state().path().stream().skip(level).findFirst().orElse(null);
    }

    /** Quotes even a plain word, which may be a reserved one. */
    private static String quoted(String name) {
        String spelled = Name.quote(name);
        return spelled.equals(name) ? '"' + name + '"' : spelled;
    }

    public boolean getAutoCommit() {
        return session.state().flag(Parameter.AUTOCOMMIT);
    }

    /** As JDBC has it, a change of mode commits, and a call that changes nothing does not. */
    public void setAutoCommit(boolean autoCommit) {
        if (autoCommit != getAutoCommit()) {
            session.execute("ALTER SESSION SET AUTOCOMMIT = " + autoCommit);
        }
    }

    public void commit() {
        requireTransaction("commit");
        session.execute("COMMIT");
    }

    public void rollback() {
        requireTransaction("roll back");
        session.execute("ROLLBACK");
    }

    private void requireTransaction(String verb) {
        if (getAutoCommit() && !session.inTransaction()) {
            throw ErrorCode.INVALID_TRANSACTION_STATE.error("There is nothing to " + verb + ": autocommit is on");
        }
    }

    public int getTransactionIsolation() {
        return Connection.TRANSACTION_READ_COMMITTED;
    }

    public void setTransactionIsolation(int level) {
        require(level == Connection.TRANSACTION_READ_COMMITTED, "Any isolation level but READ COMMITTED");
    }

    public boolean isReadOnly() {
        return session.isReadOnly();
    }

    public void setReadOnly(boolean readOnly) {
        session.setReadOnly(readOnly);
    }

    public void setHoldability(int holdability) {
        require(holdability == getHoldability(), "Closing results at a commit");
    }

    public Map<String, Class<?>> getTypeMap() {
        return new HashMap<>();
    }

    public int getNetworkTimeout() {
        return networkTimeout;
    }

    /** Pools set this. It is kept, and has no meaning, as no network lies between a connection and its engine. */
    public void setNetworkTimeout(Executor executor, int milliseconds) {
        networkTimeout = milliseconds;
    }

    public int getHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    public Properties getClientInfo() {
        return (Properties) clientInfo.clone();
    }

    public @Nullable String getClientInfo(String name) {
        return clientInfo.getProperty(name);
    }

    public void setClientInfo(String name, @Nullable String value) {
        clientInfo.compute(name, (key, old) -> value);
    }

    public void setClientInfo(Properties properties) {
        clientInfo.clear();
        clientInfo.putAll(properties);
    }

    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    public void clearWarnings() {}

    public boolean isValid(int timeoutSeconds) {
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    public void abort(Executor executor) {
        close();
    }

    public void close() {
        if (closed.compareAndSet(false, true)) {
            try {
                session.close();
            } finally {
                lease.release().run();
            }
        }
    }
}
