package dev.firn.statement.spi.ddl;

import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.spi.StatementContext;
import java.util.Map;
import java.util.Optional;

/** CREATE, DROP and reading back, for every kind of object. SQL and the typed API both come through here. */
public final class Ddl {
    private Ddl() {}

    /**
     * What a CREATE did.
     *
     * @param name the object's full name
     * @param message what SQL answers with
     */
    public record Outcome(Name name, String message) {}

    /** Creates, replaces, keeps or alters the object that a spec names, if the session may. */
    public static <D, S extends ObjectSpec<S>> Outcome create(
            ObjectService<D, S> service, S spec, CreateMode mode, SourceMap source, StatementContext context) {
        return source.name().locate(() -> {
            Declaration<D, S> declaration = new Declaration<>(service, spec, mode, source, context);
            return new Outcome(declaration.name(), apply(service, declaration) + declaration.notes());
        });
    }

    private static <D, S extends ObjectSpec<S>> String apply(
            ObjectService<D, S> service, Declaration<D, S> declaration) {
        Rights rights = declaration.context().rights();
        String subject = service.kind().title() + " " + declaration.name().last();
        rights.requireCreate(
                service.kind(),
                service.spelling(declaration.spec()),
                declaration.name(),
                declaration.traits().lifetime() == Lifetime.TEMPORARY);
        Optional<CatalogObject<?>> existing = declaration.rival();
        if (existing.isPresent() && declaration.mode() == CreateMode.KEEP) {
            return declaration.name().last() + " already exists, statement succeeded.";
        }
        if (existing.isEmpty() || declaration.mode() != CreateMode.ALTER) {
            service.create(declaration);
            return subject + " successfully created.";
        }
        rights.require(existing.get(), Privilege.OWNERSHIP);
        requireSameLifetime(existing.get(), declaration);
        service.alter(declaration.context().objects().as(service.kind(), existing.get()), declaration);
        return subject + (declaration.hasChanged() ? " successfully altered." : " is unchanged.");
    }

    /** What is created in a transient schema or database is transient, whatever its spec says. */
    private static void requireSameLifetime(CatalogObject<?> existing, Declaration<?, ?> declaration) {
        boolean inherited = declaration
                .context()
                .objects()
                .containerOf(existing.name())
                .filter(container -> container.traits().lifetime() == Lifetime.TRANSIENT)
                .isPresent();
        if (!inherited && existing.traits().lifetime() != declaration.traits().lifetime()) {
            throw declaration.cannotAlter("the lifetime (TRANSIENT or not) of");
        }
    }

    /** Makes an object match a spec on behalf of ALTER, whose privilege the caller has checked. */
    public static <D, S extends ObjectSpec<S>> void alter(
            ObjectService<D, S> service, CatalogObject<D> object, S spec, StatementContext context) {
        service.alter(object, new Declaration<>(service, spec, CreateMode.ALTER, SourceMap.NONE, context));
    }

    /** Drops an object, if the session owns it. */
    static <D> void drop(ObjectService<D, ?> service, CatalogObject<D> object, StatementContext context) {
        context.rights().require(object, Privilege.OWNERSHIP);
        service.beforeDrop(object, context);
        context.objects().drop(object);
    }

    /** Returns the whole spec of an object. */
    public static <D, S extends ObjectSpec<S>> S describe(
            ObjectService<D, S> service, CatalogObject<D> object, StatementContext context) {
        S spec = service.describe(object, context).comment(object.comment());
        if (service.lifetimes().contains(object.traits().lifetime())) {
            spec = spec.lifetime(object.traits().lifetime());
        }
        for (Map.Entry<ObjectParameter, String> set :
                object.traits().parameters().entrySet()) {
            if (service.parameters().contains(set.getKey())) {
                spec = spec.parameter(set.getKey().name(), set.getValue());
            }
        }
        return spec;
    }
}
