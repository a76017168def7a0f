package dev.firn.statement.spi.ddl;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.function.BiFunction;

/** The handle of one object, by its full name. Each method finds the object anew, and runs as a statement would. */
public abstract class SessionObject<D, S extends ObjectSpec<S>> {
    private final ObjectService<D, S> service;
    private final Name name;
    private final StatementRunner runner;

    protected SessionObject(ObjectService<D, S> service, Name name, StatementRunner runner) {
        this.service = service;
        this.name = name;
        this.runner = runner;
    }

    public final Name name() {
        return name;
    }

    public final S spec() {
        return read((object, context) -> Ddl.describe(service, object, context));
    }

    protected final StatementRunner runner() {
        return runner;
    }

    /** Reads the object, if the session has any privilege on it. */
    protected final <R> R read(BiFunction<CatalogObject<D>, StatementContext, R> work) {
        return runner.run(Effect.READ, context -> work.apply(context.require(service.kind(), name), context));
    }

    /** Works on the object, if the session has a certain privilege on it. */
    protected final <R> R run(Effect effect, Privilege needed, BiFunction<CatalogObject<D>, StatementContext, R> work) {
        return runner.run(effect, context -> work.apply(context.require(service.kind(), name, needed), context));
    }
}
