package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import java.time.Duration;
import java.util.Locale;

/**
 * How much of an object's past is kept, by the parameters that it and its containers have now.
 *
 * @param timeTravelDays how far back it can be read, and how long after a drop it can be undropped
 * @param failSafeDays how much longer its files are kept
 * @param maxExtensionDays how long an unread stream may hold its past
 */
public record Retention(Lifetime lifetime, int timeTravelDays, int failSafeDays, int maxExtensionDays) {
    /** The bound of both parameters. */
    public static final int MAX_DAYS = 90;

    private static final int MAX_TRANSIENT_DAYS = 1;
    private static final int FAIL_SAFE_DAYS = 7;

    /** Returns the retention of a table, a dynamic table, a schema or a database. */
    public static Retention of(CatalogObject<?> object, ObjectLookup objects) {
        Lifetime lifetime = object.traits().lifetime();
        int days = days(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS, object, objects);
        int extension = days(ObjectParameter.MAX_DATA_EXTENSION_TIME_IN_DAYS, object, objects);
        return lifetime == Lifetime.PERMANENT
                ? new Retention(lifetime, days, FAIL_SAFE_DAYS, extension)
                : new Retention(lifetime, Math.min(days, MAX_TRANSIENT_DAYS), 0, extension);
    }

    private static int days(ObjectParameter parameter, CatalogObject<?> object, ObjectLookup objects) {
        return Integer.parseInt(
                InheritedParameter.of(parameter, object, objects).value());
    }

    /** Returns traits whose retention is cut to what their lifetime allows. */
    public static Traits fitted(Traits traits) {
        ObjectParameter retention = ObjectParameter.DATA_RETENTION_TIME_IN_DAYS;
        int most = traits.lifetime() == Lifetime.PERMANENT ? MAX_DAYS : MAX_TRANSIENT_DAYS;
        return traits.with(
                retention,
                traits.parameter(retention).map(days -> String.valueOf(Math.min(Integer.parseInt(days), most))));
    }

    /** Refuses a retention that the lifetime does not allow. An inherited one is cut short instead. */
    static void check(Traits traits) {
        int days = traits.parameter(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS)
                .map(Integer::parseInt)
                .orElse(0);
        if (traits.lifetime() != Lifetime.PERMANENT && days > MAX_TRANSIENT_DAYS) {
            throw ErrorCode.INVALID_OPTION.error("Option DATA_RETENTION_TIME_IN_DAYS must be 0 or 1 for a "
                    + traits.lifetime().name().toLowerCase(Locale.ROOT) + " object");
        }
    }

    public Duration timeTravel() {
        return Duration.ofDays(timeTravelDays);
    }

    public Duration failSafe() {
        return Duration.ofDays(failSafeDays);
    }
}
