package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one type live in DuckDB, and how they cross to and from Java. They cross as one of five plain
 * types, which results, appenders and kernels all carry exactly.
 *
 * <p>Semi-structured values are their canonical text. A TIMESTAMP_TZ is one number, its instant with its offset in the
 * last four digits, so it sorts by instant.
 *
 * @param engineType the type in DuckDB
 * @param toWireSql SQL that makes the crossing value of {@code %s}
 * @param fromWireSql SQL that makes DuckDB's value of {@code %s}
 */
record DuckDbEncoding(
        String engineType,
        Wire wire,
        String toWireSql,
        String fromWireSql,
        UnaryOperator<Object> toWire,
        UnaryOperator<Object> fromWire) {
    private static final UnaryOperator<Object> UNCHANGED = UnaryOperator.identity();
    private static final long MICROS = 1_000_000;
    private static final int OFFSET_DIGITS = 4;
    private static final int OFFSET_BIAS = 24 * 60;

    /** The types that cross, as Boolean, Long, Double, BigDecimal and String. */
    enum Wire {
        BOOLEAN,
        BIGINT,
        DOUBLE,
        DECIMAL,
        VARCHAR
    }

    static DuckDbEncoding of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> plain("BOOLEAN", Wire.BOOLEAN);
            case INT32 -> plain("INTEGER", Wire.BIGINT);
            case INTEGER -> plain("BIGINT", Wire.BIGINT);
            case DECIMAL -> plain("DECIMAL(" + type.precision() + "," + type.scale() + ")", Wire.DECIMAL);
            case FLOAT32 -> plain("FLOAT", Wire.DOUBLE);
            case DOUBLE -> plain("DOUBLE", Wire.DOUBLE);
            case NULL, VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> plain("VARCHAR", Wire.VARCHAR);
            case BINARY ->
                new DuckDbEncoding(
                        "BLOB",
                        Wire.VARCHAR,
                        "hex(%s)",
                        "unhex(%s)",
                        value -> HexFormat.of().formatHex((byte[]) value),
                        wire -> HexFormat.of().parseHex((String) wire));
            case UUID ->
                new DuckDbEncoding(
                        "UUID",
                        Wire.VARCHAR,
                        "CAST(%s AS VARCHAR)",
                        "CAST(%s AS UUID)",
                        Object::toString,
                        wire -> UUID.fromString((String) wire));
            case DATE ->
                new DuckDbEncoding(
                        "DATE",
                        Wire.BIGINT,
                        "(%s - DATE '1970-01-01')",
                        "(DATE '1970-01-01' + CAST(%s AS INTEGER))",
                        value -> ((LocalDate) value).toEpochDay(),
                        wire -> LocalDate.ofEpochDay((Long) wire));
            case TIME ->
                new DuckDbEncoding(
                        "TIME",
                        Wire.BIGINT,
                        "epoch_us(%s)",
                        "(TIME '00:00:00' + to_microseconds(%s))",
                        value -> ((LocalTime) value).toNanoOfDay() / 1000,
                        wire -> LocalTime.ofNanoOfDay((Long) wire * 1000));
            case TIMESTAMP_NTZ ->
                new DuckDbEncoding(
                        "TIMESTAMP",
                        Wire.BIGINT,
                        "epoch_us(%s)",
                        "make_timestamp(%s)",
                        value -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)),
                        wire -> LocalDateTime.ofInstant(instant((Long) wire), ZoneOffset.UTC));
            case TIMESTAMP_LTZ ->
                new DuckDbEncoding(
                        "TIMESTAMPTZ",
                        Wire.BIGINT,
                        "epoch_us(%s)",
                        "make_timestamptz(%s)",
                        value -> micros(
                                value instanceof Instant instant ? instant : ((OffsetDateTime) value).toInstant()),
                        wire -> instant((Long) wire).atOffset(ZoneOffset.UTC));
            case TIMESTAMP_TZ ->
                new DuckDbEncoding(
                        "DECIMAL(38,0)", Wire.DECIMAL, "%s", "%s", DuckDbEncoding::packed, DuckDbEncoding::unpacked);
        };
    }

    private static DuckDbEncoding plain(String engineType, Wire wire) {
        return new DuckDbEncoding(engineType, wire, "%s", "%s", UNCHANGED, UNCHANGED);
    }

    /** Tells whether the crossing value is the one that a row has. */
    boolean isPlain() {
        return fromWire.equals(UNCHANGED);
    }

    /** Returns the SQL name of the crossing type. */
    String wireType() {
        return wire == Wire.DECIMAL ? engineType : wire.name();
    }

    String encode(String sql) {
        return toWireSql.replace("%s", sql) + "::" + wireType();
    }

    String decode(String sql) {
        return fromWireSql.replace("%s", sql);
    }

    /** Returns a value of a vector in this encoding as Firn's own. */
    @Nullable
    Object read(DuckDBReadableVector vector, long row) {
        if (vector.isNull(row)) {
            return null;
        }
        return fromWire.apply(
                switch (wire) {
                    case BOOLEAN -> vector.getBoolean(row);
                    case BIGINT -> vector.getLong(row);
                    case DOUBLE -> vector.getDouble(row);
                    case DECIMAL -> vector.getBigDecimal(row);
                    case VARCHAR -> vector.getString(row);
                });
    }

    private static long micros(Instant instant) {
        try {
            return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), MICROS), instant.getNano() / 1000);
        } catch (ArithmeticException e) {
            throw ErrorCode.OUT_OF_RANGE.error("Timestamp " + instant + " is out of range");
        }
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static Object packed(Object value) {
        OffsetDateTime time = (OffsetDateTime) value;
        return BigDecimal.valueOf(micros(time.toInstant()))
                .movePointRight(OFFSET_DIGITS)
                .add(BigDecimal.valueOf(time.getOffset().getTotalSeconds() / 60 + OFFSET_BIAS));
    }

    private static Object unpacked(Object wire) {
        BigDecimal packed = (BigDecimal) wire;
        BigDecimal micros = packed.movePointLeft(OFFSET_DIGITS).setScale(0, RoundingMode.FLOOR);
        int minutes = packed.subtract(micros.movePointRight(OFFSET_DIGITS)).intValue() - OFFSET_BIAS;
        return instant(micros.longValue()).atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
    }
}
