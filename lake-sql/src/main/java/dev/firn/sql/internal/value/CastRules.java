package dev.firn.sql.internal.value;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import java.util.UUID;

/** Which pairs of types CAST takes, and which of those casts leave a value as it is. */
public final class CastRules {
    private CastRules() {}

    /** Tells whether every value of one type is, as it stands, a value of the other. */
    public static boolean changesNothing(SqlType from, SqlType to) {
        if (from.kind() != to.kind()) {
            return (to.kind() == Kind.VARIANT && from.isJson())
                    || (to.kind() == Kind.ARRAY && from.kind() == Kind.LIST)
                    || (to.kind() == Kind.OBJECT && (from.kind() == Kind.MAP || from.kind() == Kind.STRUCT));
        }
        return (from.kind() == Kind.DECIMAL || from.isStructured())
                ? from.equals(to)
                : from.precision() <= to.precision() && from.zones().equals(to.zones());
    }

    /** Tells whether CAST takes this pair of types. */
    public static boolean exists(SqlType from, SqlType to) {
        if (from.kind() == Kind.NULL || from.kind() == Kind.VARIANT || from.kind() == to.kind()) {
            return true;
        }
        boolean text = from.kind() == Kind.VARCHAR;
        return switch (to.kind()) {
            case NULL -> false;
            case VARCHAR, VARIANT, ARRAY -> true;
            case INT32, INTEGER, DECIMAL, FLOAT32, DOUBLE, BOOLEAN ->
                text || from.isNumeric() || from.kind() == Kind.BOOLEAN;
            case BINARY, UUID -> text;
            case DATE, TIME -> text || from.isTimestamp();
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                text || from.isExact() || from.isTimestamp() || from.kind() == Kind.DATE;
            case LIST -> from.kind() == Kind.ARRAY;
            case OBJECT, MAP, STRUCT -> from.isJson() && from.kind() != Kind.ARRAY && from.kind() != Kind.LIST;
        };
    }
}
