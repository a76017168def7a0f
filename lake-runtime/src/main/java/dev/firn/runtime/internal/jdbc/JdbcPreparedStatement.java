package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.runtime.internal.jdbc.JdbcStatement.BoundSql;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.statement.spi.run.BindValues;
import dev.firn.statement.spi.run.BindValues.WallClock;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A statement with {@code ?} parameters. A parameter has the type of its Java value, and is never read as SQL. */
public final class JdbcPreparedStatement extends BasePreparedStatement {
    private final String sql;
    private final Map<Integer, @Nullable Object> parameters = new TreeMap<>();

    JdbcPreparedStatement(JdbcConnection connection, String sql) {
        super(connection);
        this.sql = sql;
    }

    @Override
    BoundSql unbound(String other) throws SQLException {
        checkOpen();
        throw failure(ErrorCode.INVALID_STATE
                .error("A PreparedStatement runs only the SQL that it was made with")
                .withRemedy("Call this method without the text, or use a Statement."));
    }

    private BoundSql bound() {
        List<@Nullable Object> values = new ArrayList<>();
        parameters.forEach((number, value) -> {
            if (number != values.size() + 1) {
                throw ErrorCode.INVALID_ARGUMENT.error("Parameter " + (values.size() + 1) + " has no value");
            }
            values.add(value);
        });
        return new BoundSql(sql, values);
    }

    @Override
    void set(int number, @Nullable Object value) throws SQLException {
        if (ifOpen(number) < 1) {
            throw failure(ErrorCode.INVALID_ARGUMENT.error("Parameters are numbered from 1, so there is no " + number));
        }
        // This copies the value, as the caller may refill its array or timestamp before the batch runs.
        run(() -> parameters.put(number, BindValues.of(value)));
    }

    @Override
    void setStream(int number, @Nullable Closeable stream, long length) throws SQLException {
        set(number, call(() -> read(stream, saturated(length))));
    }

    private static @Nullable Object read(@Nullable Closeable stream, int length) {
        try {
            if (stream instanceof Reader reader) {
                StringWriter text = new StringWriter();
                reader.transferTo(text);
                return text.getBuffer()
                        .substring(0, Math.min(length, text.getBuffer().length()));
            }
            return stream instanceof InputStream bytes ? bytes.readNBytes(length) : null;
        } catch (IOException e) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("The stream of a parameter cannot be read")
                    .causedBy(e);
        }
    }

    @Override
    public void setObject(int number, @Nullable Object value, int type, int scale) throws SQLException {
        setObject(number, value, type);
        if (parameters.get(number) instanceof BigDecimal exact) {
            set(number, exact.setScale(scale, RoundingMode.HALF_UP));
        }
    }

    @Override
    public void setObject(int number, @Nullable Object value, SQLType type) throws SQLException {
        setObject(number, value, type.getVendorTypeNumber());
    }

    @Override
    public void setObject(int number, @Nullable Object value, int type) throws SQLException {
        set(number, call(() -> converted(value, type)));
    }

    private static @Nullable Object converted(@Nullable Object value, int type) {
        Object bound = BindValues.of(value);
        if (bound instanceof WallClock clock && type != Types.TIMESTAMP && JdbcTypes.boundAs(type) != Object.class) {
            bound = type == Types.TIMESTAMP_WITH_TIMEZONE ? clock.time().atOffset(clock.offset()) : clock.time();
        }
        return bound == null || bound instanceof WallClock ? bound : Conversions.to(JdbcTypes.boundAs(type), bound);
    }

    @Override
    public void setNull(int number, int type) throws SQLException {
        set(number, null);
    }

    @Override
    public void setNull(int number, int type, String typeName) throws SQLException {
        set(number, null);
    }

    @Override
    public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        set(number, value == null ? null : wallClock(value.getTime(), calendar).toLocalDate());
    }

    @Override
    public void setTime(int number, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        set(number, value == null ? null : wallClock(value.getTime(), calendar).toLocalTime());
    }

    @Override
    public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        set(
                number,
                call(() ->
                        value == null || calendar == null ? value : WallClock.of(value, Conversions.zone(calendar))));
    }

    private static LocalDateTime wallClock(long epochMillis, @Nullable Calendar calendar) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(epochMillis), Conversions.zone(calendar));
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        parameters.clear();
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(call(this::bound));
    }

    @Override
    public boolean execute() throws SQLException {
        return queryOrUpdate(call(this::bound));
    }

    @Override
    public int executeUpdate() throws SQLException {
        return saturated(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(call(this::bound));
    }

    @Override
    public void addBatch() throws SQLException {
        enqueue(call(this::bound));
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return call(() -> new JdbcParameterMetaData(Parser.parameterCount(sql)));
    }

    /** Describes a query without running it. Gives null for other statements, and until each parameter has a value. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        if (parameters.size() < getParameterMetaData().getParameterCount()) {
            return null;
        }
        return call(() -> session().describe(sql, bound().parameters()))
                .map(JdbcResultSetMetaData::new)
                .orElse(null);
    }
}
