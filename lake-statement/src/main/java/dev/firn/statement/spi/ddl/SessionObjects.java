package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.ObjectCollection;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The typed API of one kind of object in one session. A kind's public interface is implemented by extending this. */
public abstract class SessionObjects<D, S extends ObjectSpec<S>, T> implements ObjectCollection<S, T> {
    private final ObjectService<D, S> service;
    private final ObjectKind<D> kind;
    private final StatementRunner runner;

    protected SessionObjects(ObjectService<D, S> service, StatementRunner runner) {
        this.service = service;
        this.kind = service.kind();
        this.runner = runner;
    }

    /** Returns what stands for an object in the API. It runs inside a statement, so it must not use the runner. */
    protected abstract T handle(CatalogObject<D> object, StatementContext context);

    protected final StatementRunner runner() {
        return runner;
    }

    protected final S spec(CatalogObject<D> object, StatementContext context) {
        return Ddl.describe(service, object, context);
    }

    @Override
    public T create(S spec) {
        return apply(spec, CreateMode.FAIL);
    }

    @Override
    public T createIfNotExists(S spec) {
        return apply(spec, CreateMode.KEEP);
    }

    @Override
    public T createOrReplace(S spec) {
        return apply(spec, CreateMode.REPLACE);
    }

    @Override
    public T createOrAlter(S spec) {
        return apply(spec, CreateMode.ALTER);
    }

    private T apply(S spec, CreateMode mode) {
        Objects.requireNonNull(spec, "spec");
        return runner.run(Effect.DEFINE, context -> {
            Name name = Ddl.create(service, spec, mode, SourceMap.NONE, context).name();
            return handle(context.require(kind, name), context);
        });
    }

    @Override
    public void validate(S spec) {
        Objects.requireNonNull(spec, "spec");
        runner.dryRun(context -> Ddl.create(service, spec, CreateMode.ALTER, SourceMap.NONE, context));
    }

    @Override
    public void drop(String name) {
        drop(Name.parse(name), false);
    }

    @Override
    public boolean dropIfExists(String name) {
        return drop(Name.parse(name), true);
    }

    private boolean drop(Name name, boolean ifExists) {
        return runner.run(Effect.DEFINE, context -> {
            if (ifExists
                    && context.objects()
                            .findAny(kind, context.session().qualify(kind, name))
                            .isEmpty()) {
                return false;
            }
            Ddl.drop(service, context.require(kind, name), context);
            return true;
        });
    }

    @Override
    public T get(String name) {
        Name parsed = Name.parse(name);
        return runner.run(Effect.READ, context -> handle(context.require(kind, parsed), context));
    }

    @Override
    public Optional<T> find(String name) {
        Name parsed = Name.parse(name);
        return runner.run(
                Effect.READ,
                context -> context.objects()
                        .find(kind, context.session().qualify(kind, parsed))
                        .filter(context.rights()::sees)
                        .map(object -> handle(object, context)));
    }

    @Override
    public List<T> list() {
        return runner.run(Effect.READ, context -> handles(context.objects().list(kind), context));
    }

    @Override
    public List<T> list(String container) {
        Name name = Name.parse(container);
        if (name.parts().size() >= kind.level().nameParts()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    kind.title() + "s are not listed by " + name + ", which cannot hold any");
        }
        return runner.run(Effect.READ, context -> {
            Name found = context.require(meansSchema(name, context) ? Kinds.SCHEMA : Kinds.DATABASE, name)
                    .name();
            return handles(context.objects().list(kind, found), context);
        });
    }

    /** A name of one part is that of a database if there is one, and otherwise that of a schema in the current database. */
    private boolean meansSchema(Name name, StatementContext context) {
        return name.parts().size() > 1
                || (kind.level() == ObjectKind.Level.SCHEMA
                        && !context.session().path().isEmpty()
                        && context.objects().find(Kinds.DATABASE, name).isEmpty());
    }

    private List<T> handles(List<CatalogObject<D>> objects, StatementContext context) {
        return objects.stream().map(object -> handle(object, context)).toList();
    }

    @Override
    public String ddl(String name) {
        Name parsed = Name.parse(name);
        return runner.run(Effect.READ, context -> DdlScript.of(context.require(kind, parsed), false, context));
    }

    /** The typed API of a kind whose objects have no operations of their own, so that their specs stand for them. */
    public abstract static class OfSpecs<D, S extends ObjectSpec<S>> extends SessionObjects<D, S, S> {
        protected OfSpecs(ObjectService<D, S> service, StatementRunner runner) {
            super(service, runner);
        }

        @Override
        protected final S handle(CatalogObject<D> object, StatementContext context) {
            return spec(object, context);
        }
    }
}
