package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.runtime.internal.jdbc.JdbcStatement.Call;
import dev.firn.runtime.internal.session.BindValues;
import dev.firn.runtime.internal.session.BindValues.WallClock;
import dev.firn.sql.spi.parse.Parser;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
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
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A statement with {@code ?} parameters. A parameter has the type of its Java value, and is never read as SQL. */
final class JdbcPreparedStatement extends JdbcStatement {
    /** The setters whose second argument is the value. */
    private static final Set<String> SETTERS = Set.of(
            "setBoolean",
            "setByte",
            "setShort",
            "setInt",
            "setLong",
            "setFloat",
            "setDouble",
            "setBigDecimal",
            "setString",
            "setNString",
            "setBytes",
            "setDate",
            "setTime",
            "setTimestamp",
            "setObject");

    /** Those whose second argument is a stream of it, and whose third may be its length. */
    private static final Set<String> STREAM_SETTERS =
            Set.of("setBinaryStream", "setCharacterStream", "setNCharacterStream");

    private final String sql;
    private final Map<Integer, @Nullable Object> parameters = new TreeMap<>();

    JdbcPreparedStatement(JdbcConnection connection, String sql) {
        super(PreparedStatement.class, connection);
        this.sql = sql;
    }

    @Override
    Call callOf(String other) {
        throw ErrorCode.INVALID_STATE
                .error("A PreparedStatement runs only the SQL that it was made with")
                .withRemedy("Call this method without the text, or use a Statement.");
    }

    private Call bound() {
        List<@Nullable Object> values = new ArrayList<>();
        parameters.forEach((number, value) -> {
            if (number != values.size() + 1) {
                throw ErrorCode.INVALID_ARGUMENT.error("Parameter " + (values.size() + 1) + " has no value");
            }
            values.add(value);
        });
        return new Call(sql, values);
    }

    private void set(int number, @Nullable Object value) {
        if (number < 1) {
            throw ErrorCode.INVALID_ARGUMENT.error("Parameters are numbered from 1, so there is no " + number);
        }
        // The caller may refill its array or timestamp before the batch runs.
        parameters.put(number, BindValues.of(value));
    }

    @Override
    @Nullable
    Object callMissing(Method method, @Nullable Object[] arguments) throws Throwable {
        if (SETTERS.contains(method.getName()) && arguments.length == 2 && arguments[0] instanceof Integer number) {
            set(number, arguments[1]);
            return null;
        }
        if (STREAM_SETTERS.contains(method.getName()) && arguments[0] instanceof Integer number) {
            long length =
                    arguments.length > 2 && arguments[2] instanceof Number given ? given.longValue() : Long.MAX_VALUE;
            set(number, read(arguments[1], saturated(length)));
            return null;
        }
        return super.callMissing(method, arguments);
    }

    private static @Nullable Object read(@Nullable Object stream, int length) {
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

    public void setObject(int number, @Nullable Object value, int type, int scale) {
        setObject(number, value, type);
        if (parameters.get(number) instanceof BigDecimal exact) {
            set(number, exact.setScale(scale, RoundingMode.HALF_UP));
        }
    }

    public void setObject(int number, @Nullable Object value, SQLType type) {
        setObject(number, value, type.getVendorTypeNumber());
    }

    public void setObject(int number, @Nullable Object value, int type) {
        Object bound = BindValues.of(value);
        if (bound instanceof WallClock clock && type != Types.TIMESTAMP && JdbcTypes.boundAs(type) != Object.class) {
            bound = type == Types.TIMESTAMP_WITH_TIMEZONE ? clock.time().atOffset(clock.offset()) : clock.time();
        }
        set(
                number,
                bound == null || bound instanceof WallClock ? bound : Conversions.to(JdbcTypes.boundAs(type), bound));
    }

    public void setNull(int number, int type) {
        set(number, null);
    }

    public void setNull(int number, int type, String typeName) {
        set(number, null);
    }

    public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar) {
        set(number, value == null ? null : wallClock(value.getTime(), calendar).toLocalDate());
    }

    public void setTime(int number, @Nullable Time value, @Nullable Calendar calendar) {
        set(number, value == null ? null : wallClock(value.getTime(), calendar).toLocalTime());
    }

    public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar) {
        set(number, value == null || calendar == null ? value : WallClock.of(value, JdbcResultSet.zone(calendar)));
    }

    private static LocalDateTime wallClock(long epochMillis, @Nullable Calendar calendar) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(epochMillis), JdbcResultSet.zone(calendar));
    }

    public void clearParameters() {
        parameters.clear();
    }

    public ResultSet executeQuery() {
        return query(bound());
    }

    public boolean execute() {
        return queryOrUpdate(bound());
    }

    public int executeUpdate() {
        return saturated(executeLargeUpdate());
    }

    public long executeLargeUpdate() {
        return update(bound());
    }

    public void addBatch() {
        enqueue(bound());
    }

    public ParameterMetaData getParameterMetaData() {
        return new JdbcParameters(Parser.parameterCount(sql)).proxy();
    }

    /** Describes a query without running it. Gives null for other statements, and until each parameter has a value. */
    public @Nullable ResultSetMetaData getMetaData() {
        if (parameters.size() < Parser.parameterCount(sql)) {
            return null;
        }
        return session()
                .describe(sql, bound().parameters())
                .map(fields -> new JdbcColumns(fields).proxy())
                .orElse(null);
    }
}
