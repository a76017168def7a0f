package dev.firn.statement;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import java.util.Optional;
import java.util.function.Function;

/**
 * The parameters that a table, a schema or a database may set for itself. Each one that is not set is inherited from the
 * schema, then from the database, and then from the account.
 *
 * @param <S> the class of the spec itself
 */
public abstract class InheritingSpec<S extends InheritingSpec<S>> extends ObjectSpec<S> {
    @Internal
    protected InheritingSpec(Values values, Function<Values, S> constructor) {
        super(values, constructor);
    }

    /** Returns the catalog integration that managed tables are published in; the empty string for none. */
    public final Optional<String> catalogSync() {
        return parameter("CATALOG_SYNC");
    }

    /** Publishes managed tables in an external catalog, or with the empty string in none. */
    public final S catalogSync(String integration) {
        return parameter(
                "CATALOG_SYNC",
                integration.isEmpty() ? "" : Name.parse(integration).toString());
    }

    /** Returns how many days Time Travel reaches. */
    public final Optional<Integer> dataRetentionDays() {
        return parameter("DATA_RETENTION_TIME_IN_DAYS").map(Integer::valueOf);
    }

    /** Sets how many days Time Travel reaches. */
    public final S dataRetentionDays(int days) {
        return parameter("DATA_RETENTION_TIME_IN_DAYS", Integer.toString(days));
    }

    /** Returns how many days a table keeps changes for a stream or a dynamic table that is behind. */
    public final Optional<Integer> maxDataExtensionDays() {
        return parameter("MAX_DATA_EXTENSION_TIME_IN_DAYS").map(Integer::valueOf);
    }

    /** Sets how many days a table keeps changes for a stream or a dynamic table that is behind. */
    public final S maxDataExtensionDays(int days) {
        return parameter("MAX_DATA_EXTENSION_TIME_IN_DAYS", Integer.toString(days));
    }
}
