package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.Map;
import java.util.Optional;

/** The thin layer between the statements CREATE, DROP and UNDROP and {@link Ddl}. */
public final class DdlStatements {
    private DdlStatements() {}

    public static <D, S extends ObjectSpec<S>> Result create(
            ObjectService<D, S> service, SqlAdapter<S> sql, Statement.Create create, StatementContext context) {
        return create(service, spec(service, sql, create, context), create, context);
    }

    /** As the other, for a handler that has read the {@link #spec} and added to it. */
    public static <D, S extends ObjectSpec<S>> Result create(
            ObjectService<D, S> service, S spec, Statement.Create create, StatementContext context) {
        return Result.status(Ddl.create(service, spec, create.existing(), SourceMap.of(create), context)
                .message());
    }

    /** Reads the whole spec of a statement, and refuses any option that is left. */
    public static <S extends ObjectSpec<S>> S spec(
            ObjectService<?, S> service, SqlAdapter<S> sql, Statement.Create create, StatementContext context) {
        return create.name().position().locate(() -> {
            Options options = new Options(create.options(), create.position());
            return complete(sql.read(create, options, context), service, create, options);
        });
    }

    /** Adds the statement's lifetime, parameters and comment to a spec, and refuses any option that is left. */
    public static <S extends ObjectSpec<S>> S complete(
            S read, ObjectService<?, S> service, Statement.Create create, Options options) {
        S spec = read.lifetime(create.lifetime());
        for (Map.Entry<String, String> given :
                ParameterOptions.values(options, service.parameters()).entrySet()) {
            spec = spec.parameter(given.getKey(), given.getValue());
        }
        spec = options.text("COMMENT").map(spec::comment).orElse(spec);
        options.finish();
        return spec;
    }

    public static <D> Result drop(ObjectService<D, ?> service, Statement.OnObject drop, StatementContext context) {
        String name = drop.name().name().last();
        Optional<CatalogObject<D>> found = find(service.kind(), drop.name(), drop.ifExists(), context);
        drop.name().position().locate(() -> found.ifPresent(object -> Ddl.drop(service, object, context)));
        return Result.status(
                found.isPresent()
                        ? name + " successfully dropped."
                        : "Drop statement executed successfully (" + name + " already dropped).");
    }

    /** Returns the object that a name stands for; with IF EXISTS, nothing if the name is free. */
    public static <D> Optional<CatalogObject<D>> find(
            ObjectKind<D> kind, ObjectName name, boolean ifExists, StatementContext context) {
        boolean absent = ifExists && context.findAny(kind, name).isEmpty();
        return absent ? Optional.empty() : Optional.of(context.require(kind, name));
    }

    static Result undrop(ObjectKind<?> kind, Statement.OnObject undrop, StatementContext context) {
        if (undrop.ifExists() || undrop.restrict()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("UNDROP takes a name and nothing else")
                    .at(undrop.position());
        }
        Name name = context.qualify(kind, undrop.name());
        try {
            context.rights().require(context.transaction().tables().dropped().undrop(kind, name), Privilege.OWNERSHIP);
        } catch (FirnException e) {
            throw e.at(undrop.name().position());
        }
        return Result.status(kind.title() + " " + name.last() + " successfully restored.");
    }
}
