package dev.firn.statement.internal.container;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.statement.ContainerSpec;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.Databases;
import dev.firn.statement.SchemaSpec;
import dev.firn.statement.Schemas;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The databases, or the schemas, as one session reaches them. */
abstract class SessionContainers<S extends ContainerSpec<S>> extends SessionObjects.OfSpecs<Kinds.Container, S> {
    private final ContainerService<S> service;

    private SessionContainers(ContainerService<S> service, StatementRunner runner) {
        super(service, runner);
        this.service = service;
    }

    public void use(String name) {
        runner().run(StatementHandler.Effect.READ, context -> {
            service.use(Name.parse(name), context);
            return name;
        });
    }

    static final class OfDatabases extends SessionContainers<DatabaseSpec> implements Databases {
        OfDatabases(StatementRunner runner) {
            super(new DatabaseService(), runner);
        }
    }

    static final class OfSchemas extends SessionContainers<SchemaSpec> implements Schemas {
        OfSchemas(StatementRunner runner) {
            super(new SchemaService(), runner);
        }
    }
}
