package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.statement.spi.Listing;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A forward-only, read-only cursor over streaming {@link Rows}. */
public final class JdbcResultSet extends BaseResultSet {
    private final OpenSession session;
    private final @Nullable JdbcStatement statement;
    private final Rows rows;
    private final Iterator<Row> remaining;
    private final JdbcResultSetMetaData columns;
    private final Map<String, Integer> columnsByLabel = new HashMap<>();
    private final long maxRows;
    private @Nullable Row current;
    private long rowNumber;
    private boolean exhausted;
    private boolean wasNull;
    private int fetchSize;
    private volatile boolean closed;

    /** Makes the result of a statement, cut at {@code maxRows} unless that is 0. */
    JdbcResultSet(OpenSession session, @Nullable JdbcStatement statement, Rows rows, long maxRows) {
        this.session = session;
        this.statement = statement;
        this.rows = rows;
        this.remaining = rows.iterator();
        this.columns = new JdbcResultSetMetaData(rows.fields());
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    /** Returns no rows, under the columns whose names white space separates. */
    static ResultSet empty(OpenSession session, String columns) {
        return new JdbcResultSet(
                session,
                null,
                JdbcDatabaseMetaData.nulls(new Listing<>(), columns)
                        .result(List.of())
                        .rows(),
                0);
    }

    @Override
    boolean inTransaction() {
        return session.inTransaction();
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        try {
            return advance();
        } catch (FirnException e) {
            throw failure(e);
        }
    }

    private boolean advance() {
        current = null;
        if (hasMore()) {
            current = remaining.next();
            rowNumber++;
        } else {
            exhausted = true;
            rows.close();
        }
        return !exhausted;
    }

    private boolean hasMore() {
        return !exhausted && rowNumber < maxRows && remaining.hasNext();
    }

    @Override
    public void close() throws SQLException {
        run(this::release);
    }

    /** Closes the result for its statement, which translates a failure itself. */
    void release() {
        if (!closed) {
            closed = true;
            rows.close();
            if (statement != null) {
                statement.resultClosed(this);
            }
        }
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return call(() -> columnsByLabel.computeIfAbsent(label, absent -> Row.indexOf(rows.fields(), label) + 1));
    }

    private @Nullable Object value(int column) throws SQLException {
        checkOpen();
        if (current == null) {
            throw failure(ErrorCode.INVALID_STATE
                    .error("The result is not on a row")
                    .withRemedy("Call next() first, and read only while it returns true."));
        }
        Object value = current.get(columns.index(column));
        wasNull = value == null;
        return value;
    }

    /** Returns what a function makes of a column's value, or null for SQL NULL. */
    private <T> @Nullable T mapped(int column, Function<Object, T> conversion) throws SQLException {
        Object value = value(column);
        return value == null ? null : call(() -> conversion.apply(value));
    }

    @Override
    public boolean wasNull() throws SQLException {
        return ifOpen(wasNull);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        checkOpen();
        return getObject(column, JdbcTypes.javaClass(columns.type(column)));
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        Object value = value(column);
        try {
            return value == null ? null : Conversions.to(type, value);
        } catch (FirnException e) {
            throw failure(e);
        }
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return getObject(column, String.class);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return getString(column);
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        return mapped(column, value -> new StringReader(Conversions.to(String.class, value)));
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Boolean.class), false);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Byte.class), (byte) 0);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Short.class), (short) 0);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Integer.class), 0);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Long.class), 0L);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Float.class), 0f);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Double.class), 0d);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return getObject(column, BigDecimal.class);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return getObject(column, byte[].class);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        return mapped(column, value -> new ByteArrayInputStream(Conversions.to(byte[].class, value)));
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return getObject(column, Date.class);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        return mapped(column, value -> Conversions.sqlDate(value, Conversions.zone(calendar)));
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return getObject(column, Time.class);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        return mapped(column, value -> Conversions.sqlTime(value, Conversions.zone(calendar)));
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return getObject(column, Timestamp.class);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return mapped(column, value -> Timestamp.from(Conversions.instant(value, Conversions.zone(calendar))));
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return ifOpen(columns);
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    @Override
    public int getRow() throws SQLException {
        return ifOpen(current == null ? 0 : (int) Math.min(rowNumber, Integer.MAX_VALUE));
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return call(() -> rowNumber == 0 && hasMore());
    }

    @Override
    public boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return call(() -> current != null && !hasMore());
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return ifOpen(exhausted && rowNumber > 0);
    }

    @Override
    public int getType() throws SQLException {
        return ifOpen(ResultSet.TYPE_FORWARD_ONLY);
    }

    @Override
    public int getConcurrency() throws SQLException {
        return ifOpen(ResultSet.CONCUR_READ_ONLY);
    }

    @Override
    public int getHoldability() throws SQLException {
        return ifOpen(ResultSet.HOLD_CURSORS_OVER_COMMIT);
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
    public boolean rowInserted() throws SQLException {
        return ifOpen(false);
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        return ifOpen(false);
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        return ifOpen(false);
    }

    @Override
    public int getFetchSize() throws SQLException {
        return ifOpen(fetchSize);
    }

    /** Takes the hint, which changes nothing: rows always stream. */
    @Override
    public void setFetchSize(int size) throws SQLException {
        checkOpen();
        fetchSize = size;
    }
}
