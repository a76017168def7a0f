package dev.firn.sql.internal.trino;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;

/** Trino's SQL for the texts of numbers. Its casts from a double to a decimal take the shortest digits, as Firn's do. */
public final class TrinoNumbers {
    private TrinoNumbers() {}

    /** Returns the digits of an exact number, without zeros at the end of a fraction. */
    public static String bare(String exact) {
        return "regexp_replace(CAST(" + exact + " AS VARCHAR), '\\.0*$|(\\.\\d*[1-9])0+$', '$1')";
    }

    /** Returns {@link Numbers#text}. */
    static String text(String number) {
        String places =
                "CAST(greatest(9 - CAST(split_part(format('%.17e', " + number + "), 'e', 2) AS BIGINT), 0) AS INTEGER)";
        // Rounds a tie to even: half of a tie is not a tie, and twice its rounded value is even.
        String even = "IF(round(d, p) - d = d - truncate(d, p), round(d * 0.5, p) * 2, round(d, p))";
        String rounded = TrinoTemplates.let(
                "d", "CAST(" + number + " AS DECIMAL(36,21))", TrinoTemplates.let("p", places, even));
        return "CASE WHEN is_nan(%s) THEN 'NaN' WHEN is_infinite(%1$s) THEN IF(%1$s > 0, 'inf', '-inf')"
                        .formatted(number)
                + " WHEN %s = 0 OR (abs(%1$s) >= 1e-5 AND abs(%1$s) < 1e15) THEN ".formatted(number) + bare(rounded)
                + " WHEN " + number + " IS NOT NULL THEN regexp_replace(format('%.9e', " + number
                + "), '\\.?0*e', 'e') END";
    }

    /** Returns a double in its shortest digits, with an exponent of two digits or more outside 1e-4 to 1e16. */
    public static String shortest(String number) {
        String scientific = "regexp_replace(format('%.17e', " + number + "), '\\.?0*e', 'e')";
        return "CASE WHEN is_nan(%s) THEN 'nan' WHEN is_infinite(%1$s) THEN IF(%1$s > 0, 'inf', '-inf')"
                        .formatted(number)
                + " WHEN %s = 0 OR (abs(%1$s) >= 1e-4 AND abs(%1$s) < 1e16) THEN ".formatted(number)
                + bare("CAST(" + number + " AS DECIMAL(38,21))") + " WHEN " + number + " IS NOT NULL THEN " + scientific
                + " END";
    }

    /** Returns a number's canonical JSON. */
    static String json(String number, SqlType type) {
        if (!type.isExact()) {
            return TrinoJson.MARK
                    + (" || CASE WHEN NOT is_finite(%s) THEN format('%%s', %1$s) WHEN %1$s IS NULL THEN NULL"
                                    + " WHEN CAST(format('%%.15e', %1$s) AS DOUBLE) = %1$s THEN format('%%.15e', %1$s) ELSE format('%%.16e', %1$s) END")
                            .formatted(number);
        }
        return type.scale() == 0 ? "CAST(" + number + " AS VARCHAR)" : marked(bare(number));
    }

    /** Returns the canonical JSON of {@linkplain #bare bare} digits. */
    static String marked(String digits) {
        return TrinoTemplates.let(
                "n",
                digits,
                "IF(strpos(n, '.') > 0 AND (length(ltrim(replace(n, '.'), '-0')) > 15 OR regexp_like(n, '^-?0\\.00000')), "
                        + TrinoJson.MARK + " || n, n)");
    }
}
