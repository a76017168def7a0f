package dev.firn.external.internal;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What CREATE and ALTER do alike for stages, file formats and storage integrations. */
public final class Creations {
    private Creations() {}

    /**
     * Carries out CREATE in any of its forms, OR ALTER among them.
     *
     * @param checkChange is given the old and the new definition of an object to alter, and may refuse
     */
    public static <T> Result createOrAlter(
            ObjectKind<T> kind,
            Statement.Create create,
            Options options,
            T definition,
            StatementContext context,
            BiConsumer<T, T> checkChange) {
        if (create.lifetime() == Statement.Lifetime.TRANSIENT) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A " + kind.label().toLowerCase(Locale.ROOT) + " cannot be transient")
                    .at(create.position());
        }
        Traits traits = TraitOptions.read(create, options, List.of(), context);
        if (create.existing() != Statement.Existing.ALTER) {
            return Definitions.create(kind, create, options, definition, traits, context, created -> {});
        }
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        Name name = context.qualify(kind, create.name());
        Optional<CatalogObject<T>> existing = context.objects()
                .rival(kind, name, traits)
                .map(rival -> context.objects().as(kind, rival));
        if (existing.isPresent()) {
            checkChange.accept(existing.get().definition(), definition);
            context.objects().update(existing.get().withDefinition(definition).withComment(comment));
        } else {
            context.objects().create(kind, name, definition, comment, traits, IfExists.FAIL);
        }
        return Result.done();
    }

    /** Carries out UNSET COMMENT or RENAME, and refuses any other action. */
    public static <T> void unsetOrMove(
            ObjectKind<T> kind, CatalogObject<T> object, Statement.Alter alter, StatementContext context) {
        if (alter.action() instanceof Alteration.Unset unset) {
            CatalogObject<T> changed = object;
            for (Identifier name : unset.names()) {
                changed = TraitOptions.unset(changed, name, List.of());
            }
            context.objects().update(changed);
        } else {
            Alterations.move(kind, object, alter, context);
        }
    }
}
