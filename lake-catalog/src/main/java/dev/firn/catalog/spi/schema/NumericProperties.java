package dev.firn.catalog.spi.schema;

import java.util.regex.Pattern;

/** The table properties that Iceberg's library parses as it plans and commits. A bad value would make a table unusable. */
public final class NumericProperties {
    public static final String RULE = "must be a whole number from 1 to " + Integer.MAX_VALUE;

    private static final Pattern KEYS = Pattern.compile(
            "(commit|read|write)\\..*[.-](bytes|ms|size|cost|lookback|count|merge|retries|max|limit|defaults)");

    private NumericProperties() {}

    /** Tells whether a property is of another kind, or has a value that follows the {@link #RULE}. */
    public static boolean allow(String key, String value) {
        return !KEYS.matcher(key).matches()
                || (value.matches("[1-9]\\d{0,9}") && Long.parseLong(value) <= Integer.MAX_VALUE);
    }
}
