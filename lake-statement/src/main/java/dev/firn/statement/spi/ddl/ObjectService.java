package dev.firn.statement.spi.ddl;

import dev.firn.api.Lifetime;
import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Set;

/**
 * Makes the objects of one kind from their specs, and reads them back as specs. SQL and the typed API both reach it
 * through {@link Ddl}, which finds the object, checks the privileges on it, and sees to its comment, lifetime and
 * parameters. A service knows no syntax, and checks everything that a spec could get wrong.
 *
 * <p>In a {@linkplain StatementContext#isDryRun dry run} a service checks and stages as ever, but reads no rows, lists or
 * writes no files, and calls no other system.
 *
 * @param <D> the definition that the metastore holds
 */
public interface ObjectService<D, S extends ObjectSpec<S>> {
    ObjectKind<D> kind();

    /** Returns what CREATE calls an object with this spec, which decides the privilege that creating it takes. */
    default String spelling(S spec) {
        return kind().label();
    }

    /** Returns the lifetimes that an object may have. */
    default Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT);
    }

    /** Returns the parameters that an object may set for itself. */
    default List<ObjectParameter> parameters() {
        return List.of();
    }

    /** Returns the lifetime and parameters of an object whose spec declares these, for a kind that fixes them. */
    default Traits traits(Traits declared) {
        return declared;
    }

    /** Checks the spec, calls {@link Declaration#create}, and stages whatever else the new object has. */
    void create(Declaration<D, S> declaration);

    /**
     * Checks the spec, and makes an existing object match it, ending with {@link Declaration#update}. It stages nothing if
     * the object matches already, and refuses a change that it cannot make in place.
     */
    void alter(CatalogObject<D> existing, Declaration<D, S> declaration);

    /**
     * Returns the spec that would create the object as it is now, but for its comment, lifetime and parameters. Secrets are
     * in it only if the session owns the object.
     */
    S describe(CatalogObject<D> object, StatementContext context);

    /** Runs before DROP, and may refuse it. */
    default void beforeDrop(CatalogObject<D> object, StatementContext context) {}
}
