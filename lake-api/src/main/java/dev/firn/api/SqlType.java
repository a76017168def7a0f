package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The type of a column or expression.
 *
 * @param kind the family, which fixes the Java class of the values
 * @param precision digits of an exact number; greatest length of text or binary; digits after the second of a
 *     time or timestamp; otherwise 0
 * @param scale digits after the point of a decimal; otherwise 0
 * @param fields the members of a STRUCT, the element of a LIST, or the key and value of a MAP; otherwise empty
 */
public record SqlType(Kind kind, int precision, int scale, List<Field> fields) {
    /** The most digits that an exact number has. */
    public static final int MAX_PRECISION = 38;

    public static final SqlType NULL = plain(Kind.NULL, 0);
    public static final SqlType BOOLEAN = plain(Kind.BOOLEAN, 0);
    public static final SqlType INT32 = plain(Kind.INT32, 10);
    public static final SqlType BIGINT = plain(Kind.INTEGER, 19);
    public static final SqlType NUMBER = plain(Kind.DECIMAL, MAX_PRECISION);
    public static final SqlType FLOAT32 = plain(Kind.FLOAT32, 0);
    public static final SqlType DOUBLE = plain(Kind.DOUBLE, 0);
    public static final SqlType VARCHAR = plain(Kind.VARCHAR, 134_217_728);
    public static final SqlType BINARY = plain(Kind.BINARY, 67_108_864);
    public static final SqlType UUID = plain(Kind.UUID, 0);
    public static final SqlType DATE = plain(Kind.DATE, 0);
    public static final SqlType TIME = plain(Kind.TIME, 6);
    public static final SqlType TIMESTAMP_NTZ = plain(Kind.TIMESTAMP_NTZ, 6);
    public static final SqlType TIMESTAMP_LTZ = plain(Kind.TIMESTAMP_LTZ, 6);
    public static final SqlType TIMESTAMP_TZ = plain(Kind.TIMESTAMP_TZ, 6);
    public static final SqlType VARIANT = plain(Kind.VARIANT, 0);
    public static final SqlType OBJECT = plain(Kind.OBJECT, 0);
    public static final SqlType ARRAY = plain(Kind.ARRAY, 0);

    /** A family of types, with the Java class of its values. */
    public enum Kind {
        /** The type of a bare NULL, which has no other value. */
        NULL,
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Long}. Iceberg's 32-bit {@code int}: a column type only, which queries read as INTEGER. */
        INT32,
        /** {@link Long}. */
        INTEGER,
        /** {@link java.math.BigDecimal}, with the type's scale. */
        DECIMAL,
        /** {@link Double}. Iceberg's 32-bit {@code float}: a column type only, which queries read as DOUBLE. */
        FLOAT32,
        /** {@link Double}. */
        DOUBLE,
        /** {@link String}. */
        VARCHAR,
        /** {@code byte[]}. */
        BINARY,
        /** {@link java.util.UUID}. */
        UUID,
        /** {@link java.time.LocalDate}. */
        DATE,
        /** {@link java.time.LocalTime}. */
        TIME,
        /** {@link java.time.LocalDateTime}: a wall clock. */
        TIMESTAMP_NTZ,
        /** {@link java.time.OffsetDateTime}: an instant, which results show in the session's time zone. */
        TIMESTAMP_LTZ,
        /** {@link java.time.OffsetDateTime}: an instant with an offset of its own. */
        TIMESTAMP_TZ,
        /** {@link String}: compact JSON with sorted keys. */
        VARIANT,
        /** As VARIANT, and always a JSON object. */
        OBJECT,
        /** As VARIANT, and always a JSON array. */
        ARRAY,
        /** As ARRAY, with one element type: {@code ARRAY(INT)}. */
        LIST,
        /** As OBJECT, with one key type and one value type: {@code MAP(VARCHAR, INT)}. */
        MAP,
        /** As OBJECT, with fixed members: {@code OBJECT(a INT)}. */
        STRUCT
    }

    /** Copies the fields. */
    public SqlType {
        fields = List.copyOf(fields);
    }

    private static SqlType plain(Kind kind, int precision) {
        return new SqlType(kind, precision, 0, List.of());
    }

    /** Returns the 64-bit integer type for values known to have at most this many digits. */
    @Internal
    public static SqlType integer(int digits) {
        return plain(Kind.INTEGER, within("Precision", digits, 1, BIGINT.precision));
    }

    /** Returns {@code NUMBER(precision, scale)}. */
    public static SqlType decimal(int precision, int scale) {
        within("Precision", precision, 1, MAX_PRECISION);
        return new SqlType(Kind.DECIMAL, precision, within("Scale", scale, 0, precision), List.of());
    }

    /** Returns {@code VARCHAR(length)}, counted in code points. */
    public static SqlType varchar(int length) {
        return plain(Kind.VARCHAR, within("Length", length, 1, VARCHAR.precision));
    }

    /** Returns {@code BINARY(length)}. */
    public static SqlType binary(int length) {
        return plain(Kind.BINARY, within("Length", length, 1, BINARY.precision));
    }

    /** Returns {@code ARRAY(element)}. */
    public static SqlType list(SqlType element) {
        return new SqlType(Kind.LIST, 0, 0, List.of(new Field("element", element)));
    }

    /** Returns {@code MAP(key, value)}. */
    public static SqlType map(SqlType key, SqlType value) {
        return new SqlType(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
    }

    /** Returns {@code OBJECT(name type, ...)}. */
    public static SqlType struct(List<Field> members) {
        return new SqlType(Kind.STRUCT, 0, 0, members);
    }

    private static int within(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw ErrorCode.INVALID_STATEMENT.error(what + " " + value + " is not between " + least + " and " + most);
        }
        return value;
    }

    /** Returns this time or timestamp type with so many digits after the second, but no more than six. */
    @Internal
    public SqlType withFractionDigits(int digits) {
        return new SqlType(kind, Math.min(within("Precision", digits, 0, 9), TIME.precision), scale, fields);
    }

    /**
     * Returns the type of a bound {@code java.sql.Timestamp}, which is both a wall clock and an instant. It is a
     * TIMESTAMP_NTZ that converts to an instant in the JDBC caller's time zone, not the session's. No column or result
     * has this type.
     *
     * @param zones the time zones in which the values are wall clocks, the most exact first
     */
    @Internal
    public SqlType inZones(List<String> zones) {
        return new SqlType(
                kind,
                precision,
                scale,
                zones.stream().map(zone -> new Field(zone, TIMESTAMP_NTZ)).toList());
    }

    /** Returns the zones of a type from {@link #inZones}, and none for any other. */
    @Internal
    public List<String> zones() {
        return kind == Kind.TIMESTAMP_NTZ ? fields.stream().map(Field::name).toList() : List.of();
    }

    /** Returns the type that a query sees for a column of this type: the 32-bit kinds are widened. */
    @Internal
    public SqlType widened() {
        return switch (kind) {
            case INT32 -> integer(precision);
            case FLOAT32 -> DOUBLE;
            default -> this;
        };
    }

    /** Returns the class of this type's values in a row. */
    @Internal
    public Class<?> valueClass() {
        return switch (kind) {
            case BOOLEAN -> Boolean.class;
            case INT32, INTEGER -> Long.class;
            case DECIMAL -> BigDecimal.class;
            case FLOAT32, DOUBLE -> Double.class;
            case BINARY -> byte[].class;
            case UUID -> java.util.UUID.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case TIMESTAMP_NTZ -> LocalDateTime.class;
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> OffsetDateTime.class;
            case NULL, VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> String.class;
        };
    }

    /** Tells whether this is an integer or a decimal. */
    @Internal
    public boolean isExact() {
        return kind == Kind.INT32 || kind == Kind.INTEGER || kind == Kind.DECIMAL;
    }

    /** Tells whether this is an exact or a floating-point number. */
    @Internal
    public boolean isNumeric() {
        return isExact() || kind == Kind.FLOAT32 || kind == Kind.DOUBLE;
    }

    /** Tells whether this is one of the three timestamp types. */
    @Internal
    public boolean isTimestamp() {
        return kind == Kind.TIMESTAMP_NTZ || kind == Kind.TIMESTAMP_LTZ || kind == Kind.TIMESTAMP_TZ;
    }

    /** Tells whether this is one of the two timestamp types that hold an instant. */
    @Internal
    public boolean isZoned() {
        return kind == Kind.TIMESTAMP_LTZ || kind == Kind.TIMESTAMP_TZ;
    }

    /** Tells whether this is a DATE, a TIME or a timestamp. */
    @Internal
    public boolean isTemporal() {
        return isTimestamp() || kind == Kind.DATE || kind == Kind.TIME;
    }

    /** Tells whether values are JSON: VARIANT, OBJECT, ARRAY and the structured types. */
    @Internal
    public boolean isJson() {
        return kind == Kind.VARIANT || kind == Kind.OBJECT || kind == Kind.ARRAY || isStructured();
    }

    /** Tells whether this is a LIST, MAP or STRUCT. */
    @Internal
    public boolean isStructured() {
        return kind == Kind.LIST || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    /** Returns the type as DESCRIBE shows it. */
    @Override
    public String toString() {
        return switch (kind) {
            case INT32, INTEGER, DECIMAL -> "NUMBER(" + precision + "," + scale + ")";
            case FLOAT32, DOUBLE -> "FLOAT";
            case VARCHAR, BINARY, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> kind + "(" + precision + ")";
            case LIST -> "ARRAY(" + fields.get(0).type() + ")";
            case MAP -> "MAP(" + fields.get(0).type() + ", " + fields.get(1).type() + ")";
            case STRUCT ->
                fields.stream()
                        .map(member -> member.name() + " " + member.type())
                        .collect(Collectors.joining(", ", "OBJECT(", ")"));
            case NULL, BOOLEAN, UUID, DATE, VARIANT, OBJECT, ARRAY -> kind.name();
        };
    }
}
