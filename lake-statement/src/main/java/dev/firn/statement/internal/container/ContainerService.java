package dev.firn.statement.internal.container;

import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.ContainerSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.ParameterValues;
import java.util.List;
import java.util.Set;

/** What creating, changing and dropping do alike for databases and schemas, among it moving the session in and out. */
abstract class ContainerService<S extends ContainerSpec<S>> implements ObjectService<Kinds.Container, S> {
    @Override
    public Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT, Lifetime.TRANSIENT);
    }

    @Override
    public List<ObjectParameter> parameters() {
        return ParameterValues.OF_CONTAINER;
    }

    @Override
    public void alter(CatalogObject<Kinds.Container> existing, Declaration<Kinds.Container, S> declaration) {
        declaration.update(existing, existing.definition());
        // A deploy script means the same on its second run as on its first.
        enter(existing.name(), declaration.context());
    }

    @Override
    public void beforeDrop(CatalogObject<Kinds.Container> container, StatementContext context) {
        if (isCurrent(container, context)) {
            List<String> parts = container.name().parts();
            context.session().use(parts.subList(0, parts.size() - 1));
        }
    }

    /** Makes a container that the session may use its current one. */
    void use(Name name, StatementContext context) {
        CatalogObject<?> container = context.require(kind(), name);
        context.rights().require(container, Privilege.USAGE);
        enter(container.name(), context);
    }

    /** Entering a database enters its schema PUBLIC too, if it has one. */
    static void enter(Name container, StatementContext context) {
        Name inside = container.child(Kinds.PUBLIC);
        boolean hasPublic = container.parts().size() == 1
                && LinkedDatabases.of(context.transaction()).find(container).isEmpty()
                && context.objects().find(Kinds.SCHEMA, inside).isPresent();
        context.session().use((hasPublic ? inside : container).parts());
    }

    static boolean isCurrent(CatalogObject<?> container, StatementContext context) {
        List<String> parts = container.name().parts();
        return context.session().path().stream().limit(parts.size()).toList().equals(parts);
    }
}
