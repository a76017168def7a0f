package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.function.Consumer;

/** What ALTER does alike for every kind of object. */
public final class AlterStatements {
    private AlterStatements() {}

    /** Runs the work on the object that the statement names, unless IF EXISTS finds none. */
    public static <T> Result alter(
            ObjectKind<T> kind, Statement.Alter alter, StatementContext context, Consumer<CatalogObject<T>> work) {
        return alter.name().position().locate(() -> {
            DdlStatements.find(kind, alter.name(), alter.ifExists(), context).ifPresent(work);
            return Result.done();
        });
    }

    /** Carries out SET, UNSET, RENAME or SWAP, for a kind whose only options are COMMENT and some parameters. */
    public static <T> void plain(
            ObjectKind<T> kind,
            CatalogObject<T> object,
            List<ObjectParameter> allowed,
            Statement.Alter alter,
            StatementContext context) {
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            CatalogObject<T> changed = set(object, options, allowed, context);
            if (object.is(Kinds.VIEW)) {
                options.flag("CHANGE_TRACKING");
            }
            options.unsupported("DEFAULT_DDL_COLLATION", "STORAGE_SERIALIZATION_POLICY", "CHANGE_TRACKING");
            options.finish();
            context.objects().update(changed);
        } else if (alter.action() instanceof Alteration.Unset unset) {
            CatalogObject<T> changed = object;
            for (Identifier name : unset.names()) {
                changed = ParameterOptions.unset(changed, name, allowed);
            }
            context.objects().update(changed);
        } else {
            move(kind, object, alter, context);
        }
    }

    /** Returns an object with the COMMENT and the parameters that the options give. The caller finishes them. */
    public static <T> CatalogObject<T> set(
            CatalogObject<T> object, Options options, List<ObjectParameter> allowed, StatementContext context) {
        return object.withComment(options.text("COMMENT").orElse(object.comment()))
                .withTraits(ParameterOptions.set(object.traits(), options, allowed, context));
    }

    /** Stores an object with the COMMENT that the options give, and refuses any option that is left. */
    public static void update(CatalogObject<?> object, Options options, StatementContext context) {
        context.objects().update(set(object, options, List.of(), context));
        options.finish();
    }

    /** Returns the options of a SET, and refuses any other action. The caller finishes them. */
    public static Options requireSet(Statement.Alter alter) {
        if (alter.action() instanceof Alteration.Set set) {
            return new Options(set.options(), alter.position());
        }
        throw unsupported(alter);
    }

    /** Carries out RENAME or SWAP, and refuses any other action. */
    public static void move(
            ObjectKind<?> kind, CatalogObject<?> object, Statement.Alter alter, StatementContext context) {
        if (alter.action() instanceof Alteration.Rename rename) {
            context.objects().rename(object, context.qualify(kind, rename.name()));
        } else if (alter.action() instanceof Alteration.Swap swap) {
            context.objects().swap(object, context.require(kind, swap.name()));
        } else {
            throw unsupported(alter);
        }
    }

    public static FirnException unsupported(Statement.Alter alter) {
        String words = alter.action() instanceof Alteration.Other other ? " ... " + other.words() : "";
        return ErrorCode.UNSUPPORTED
                .error("This form of " + alter.command() + words + " is not supported")
                .at(alter.position());
    }
}
