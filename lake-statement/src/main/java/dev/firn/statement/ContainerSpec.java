package dev.firn.statement;

import dev.firn.api.Name;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a database and a schema have in common: the defaults of the tables in them. What is not set is inherited from the
 * database, and then from the account.
 *
 * @param <S> the class of the spec itself
 */
public abstract class ContainerSpec<S extends ContainerSpec<S>> extends InheritingSpec<S> {
    ContainerSpec(Values values, Function<Values, S> constructor) {
        super(values, constructor);
    }

    /** Returns the volume of new tables that name none. */
    public final Optional<Name> volume() {
        return parameter("EXTERNAL_VOLUME").map(Name::parse);
    }

    /** Sets the volume of new tables that name none. */
    public final S volume(String name) {
        return parameter("EXTERNAL_VOLUME", Name.parse(name).toString());
    }

    /** Returns the folder of that volume in which new tables go. */
    public final Optional<String> baseLocationPrefix() {
        return parameter("BASE_LOCATION_PREFIX");
    }

    /** Sets the folder in which new tables go, in place of one named for their database and schema. */
    public final S baseLocationPrefix(String folder) {
        return parameter("BASE_LOCATION_PREFIX", folder);
    }

    /** Returns the catalog integration of new Iceberg tables that name none. */
    public final Optional<Name> catalog() {
        return parameter("CATALOG").map(Name::parse);
    }

    /** Sets the catalog integration of new Iceberg tables that name none. */
    public final S catalog(String integration) {
        return parameter("CATALOG", Name.parse(integration).toString());
    }
}
