package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The one place where names and values become DuckDB's SQL. */
final class DuckDbLiterals {
    private DuckDbLiterals() {}

    static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf('\0') < 0 ? quoted : "concat(" + quoted.replace("\0", "', chr(0), '") + ")";
    }

    static String name(String name) {
        if (name.indexOf('\0') >= 0) {
            throw ErrorCode.UNSUPPORTED.error("A column whose name holds the character NUL is not supported");
        }
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String of(@Nullable Object value, SqlType type) {
        DuckDbEncoding encoding = DuckDbEncoding.of(type);
        if (value == null) {
            return "CAST(NULL AS " + encoding.engineType() + ")";
        }
        if (value instanceof LocalDate date && date.getYear() >= 1 && date.getYear() <= 9999) {
            return "DATE '" + date + "'";
        }
        Object wire = encoding.toWire().apply(value);
        return encoding.decode(
                switch (encoding.wire()) {
                    case BOOLEAN -> ((Boolean) wire).toString();
                    case VARCHAR -> text((String) wire);
                    case BIGINT -> (Long) wire < 0 ? "CAST(" + wire + " AS BIGINT)" : wire + "::BIGINT";
                    case DOUBLE -> "CAST('" + (Double) wire + "' AS DOUBLE)";
                    case DECIMAL ->
                        "CAST('" + ((BigDecimal) wire).toPlainString() + "' AS " + encoding.wireType() + ")";
                });
    }
}
