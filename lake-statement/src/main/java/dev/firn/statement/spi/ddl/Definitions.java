package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** What CREATE and DROP do alike for every kind of object. */
public final class Definitions {
    private Definitions() {}

    /** Returns what a CREATE does when the name is taken. */
    public static IfExists ifExists(Statement.Create create) {
        return switch (create.existing()) {
            case FAIL -> IfExists.FAIL;
            case REPLACE -> IfExists.REPLACE;
            case KEEP -> IfExists.SKIP;
            case ALTER -> throw unsupported(create, "CREATE OR ALTER");
        };
    }

    /** Returns the options of a permanent object that has neither columns nor a query. */
    public static Options optionsOnly(Statement.Create create) {
        requirePermanent(create);
        return optionsOfAnyLifetime(create);
    }

    /** As {@link #optionsOnly}, for a kind that need not be permanent. */
    public static Options optionsOfAnyLifetime(Statement.Create create) {
        if (!create.columns().isEmpty()
                || !create.primaryKey().isEmpty()
                || create.query().isPresent()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error(create.command() + " takes neither columns nor a query")
                    .at(create.name().position());
        }
        return new Options(create.options(), create.position());
    }

    /** Refuses TEMPORARY, for a kind of object that may be transient. */
    public static void requireLasting(Statement.Create create) {
        if (create.lifetime() == Statement.Lifetime.TEMPORARY) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A " + create.kind().toLowerCase(Locale.ROOT) + " cannot be temporary")
                    .at(create.position());
        }
    }

    /** Refuses TRANSIENT and TEMPORARY. */
    public static void requirePermanent(Statement.Create create) {
        if (create.lifetime() != Statement.Lifetime.PERMANENT) {
            throw unsupported(create, "CREATE " + create.lifetime());
        }
    }

    private static FirnException unsupported(Statement.Create create, String words) {
        return ErrorCode.UNSUPPORTED
                .error(words + " " + create.kind() + " is not supported")
                .at(create.position());
    }

    /**
     * Reads COMMENT, refuses the options that are left, and creates the object.
     *
     * @param onCreated runs unless IF NOT EXISTS found the name taken
     */
    public static <T> Result create(
            ObjectKind<T> kind,
            Statement.Create create,
            Options options,
            T definition,
            StatementContext context,
            Consumer<CatalogObject<T>> onCreated) {
        return create(kind, create, options, definition, Traits.PLAIN, context, onCreated);
    }

    /** As the other, for an object with a lifetime and parameters. */
    public static <T> Result create(
            ObjectKind<T> kind,
            Statement.Create create,
            Options options,
            T definition,
            Traits traits,
            StatementContext context,
            Consumer<CatalogObject<T>> onCreated) {
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        Name name = context.qualify(kind, create.name());
        try {
            Optional<CatalogObject<T>> created =
                    context.objects().create(kind, name, definition, comment, traits, ifExists(create));
            created.ifPresent(onCreated);
            return Result.status(
                    created.isPresent()
                            ? kind.title() + " " + name.last() + " successfully created."
                            : name.last() + " already exists, statement succeeded.");
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    /** Returns the object that a name stands for; with IF EXISTS, nothing if the name is free. */
    public static <T> Optional<CatalogObject<T>> find(
            ObjectKind<T> kind, ObjectName name, boolean ifExists, StatementContext context) {
        boolean absent = ifExists
                && context.objects().findAny(kind, context.qualify(kind, name)).isEmpty();
        return absent ? Optional.empty() : Optional.of(context.require(kind, name));
    }

    /**
     * Drops an object.
     *
     * @param beforeDrop runs if there is one, and may refuse
     */
    public static <T> Result drop(
            ObjectKind<T> kind,
            Statement.OnObject drop,
            StatementContext context,
            Consumer<CatalogObject<T>> beforeDrop) {
        String name = drop.name().name().last();
        Optional<CatalogObject<T>> found = find(kind, drop.name(), drop.ifExists(), context);
        if (found.isEmpty()) {
            return Result.status("Drop statement executed successfully (" + name + " already dropped).");
        }
        try {
            beforeDrop.accept(found.get());
            context.objects().drop(found.get());
        } catch (FirnException e) {
            throw e.at(drop.name().position());
        }
        return Result.status(name + " successfully dropped.");
    }
}
