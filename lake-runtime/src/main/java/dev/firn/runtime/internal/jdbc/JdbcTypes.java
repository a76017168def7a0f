package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** How Firn's types appear in JDBC. */
final class JdbcTypes {
    /** One of each type that a column can be declared with. */
    static final List<SqlType> DECLARABLE = List.of(
            SqlType.BOOLEAN,
            SqlType.BIGINT,
            SqlType.NUMBER,
            SqlType.DOUBLE,
            SqlType.VARCHAR,
            SqlType.BINARY,
            SqlType.DATE,
            SqlType.TIME,
            SqlType.TIMESTAMP_NTZ,
            SqlType.TIMESTAMP_LTZ,
            SqlType.TIMESTAMP_TZ,
            SqlType.VARIANT,
            SqlType.OBJECT,
            SqlType.ARRAY,
            SqlType.UUID);

    private JdbcTypes() {}

    /** Returns what stands round a literal of a type, if anything does. */
    static Optional<String> quote(SqlType type) {
        return type.isNumeric() || type.isJson() || type.equals(SqlType.BOOLEAN) ? Optional.empty() : Optional.of("'");
    }

    static Optional<String> createParameters(SqlType type) {
        return switch (type.kind()) {
            case DECIMAL -> Optional.of("precision,scale");
            case VARCHAR, BINARY -> Optional.of("length");
            default -> Optional.empty();
        };
    }

    /** Returns the constant of {@link Types}. */
    static int code(SqlType type) {
        return switch (type.kind()) {
            case NULL -> Types.NULL;
            case BOOLEAN -> Types.BOOLEAN;
            case INT32, INTEGER -> Types.BIGINT;
            case DECIMAL -> Types.DECIMAL;
            case FLOAT32, DOUBLE -> Types.DOUBLE;
            case VARCHAR -> Types.VARCHAR;
            case BINARY -> Types.VARBINARY;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP_NTZ -> Types.TIMESTAMP;
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> Types.TIMESTAMP_WITH_TIMEZONE;
            case UUID, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> Types.OTHER;
        };
    }

    /** Returns the class of what {@code getObject} gives. */
    static Class<?> javaClass(SqlType type) {
        return switch (type.kind()) {
            case NULL -> Object.class;
            case BOOLEAN -> Boolean.class;
            case INT32, INTEGER -> Long.class;
            case DECIMAL -> BigDecimal.class;
            case FLOAT32, DOUBLE -> Double.class;
            case BINARY -> byte[].class;
            case UUID -> UUID.class;
            case DATE -> Date.class;
            case TIME -> Time.class;
            case TIMESTAMP_NTZ -> Timestamp.class;
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> OffsetDateTime.class;
            case VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> String.class;
        };
    }

    /** Returns the class to which a parameter is converted when its caller names a constant of {@link Types}. */
    static Class<?> boundAs(int code) {
        return switch (code) {
            case Types.BIT, Types.BOOLEAN -> Boolean.class;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Long.class;
            case Types.NUMERIC, Types.DECIMAL -> BigDecimal.class;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> Double.class;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR -> String.class;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> byte[].class;
            case Types.DATE -> LocalDate.class;
            case Types.TIME -> LocalTime.class;
            case Types.TIMESTAMP -> LocalDateTime.class;
            case Types.TIMESTAMP_WITH_TIMEZONE -> OffsetDateTime.class;
            case Types.OTHER, Types.JAVA_OBJECT -> Object.class;
            default -> throw ErrorCode.UNSUPPORTED.error("A parameter of JDBC type " + code + " is not supported");
        };
    }

    /** Returns the SQL name, without precision or members. */
    static String name(SqlType type) {
        return code(type) == Types.BIGINT ? "BIGINT" : type.toString().replaceFirst("(?s)\\(.*", "");
    }

    /** Returns the digits of a number, or the greatest length of any other value as text. */
    static int precision(SqlType type) {
        return switch (type.kind()) {
            case NULL -> 0;
            case BOOLEAN -> 5;
            case INT32, INTEGER, DECIMAL, VARCHAR, BINARY -> type.precision();
            case FLOAT32, DOUBLE -> 17;
            case UUID -> 36;
            case DATE -> 10;
            case TIME -> 15;
            case TIMESTAMP_NTZ -> 26;
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> 32;
            case VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> SqlType.VARCHAR.precision();
        };
    }

    /** Returns the digits after the point, of a number or of a second. */
    static int scale(SqlType type) {
        return type.isTimestamp() || type.kind() == SqlType.Kind.TIME ? 6 : type.scale();
    }
}
