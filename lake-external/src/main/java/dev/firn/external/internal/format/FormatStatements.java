package dev.firn.external.internal.format;

import static dev.firn.external.internal.format.FileFormatDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.Creations;
import dev.firn.external.internal.Listings;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import java.util.List;

/** CREATE, DROP, SHOW and DESCRIBE, for file formats. */
public final class FormatStatements {
    private FormatStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Create.class, DEFINE, FormatStatements::create, "CREATE FILE FORMAT");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, format -> {}),
                "DROP FILE FORMAT");
        registry.statement(Statement.Alter.class, DEFINE, FormatStatements::alter, "ALTER FILE FORMAT");
        registry.statement(Statement.Show.class, READ, FormatStatements::show, "SHOW FILE FORMAT");
        registry.statement(Statement.OnObject.class, READ, FormatStatements::describe, "DESCRIBE FILE FORMAT");
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOfAnyLifetime(create);
        return Creations.createOrAlter(
                KIND,
                create,
                options,
                new FileFormatDefinition(FormatOptions.read(options)),
                context,
                (old, now) -> requireSameType(old, now, options));
    }

    private static void requireSameType(FileFormatDefinition old, FileFormatDefinition now, Options options) {
        if (old.format().type() != now.format().type()) {
            throw options.invalid(
                            "TYPE", "cannot be altered from " + old.format().type())
                    .withRemedy("Use CREATE OR REPLACE.");
        }
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(KIND, alter, context, object -> {
            if (alter.action() instanceof Alteration.Set set) {
                Options options = FormatOptions.over(object.definition().format(), set.options(), alter.position());
                FileFormatDefinition format = new FileFormatDefinition(FormatOptions.read(options));
                requireSameType(object.definition(), format, options);
                context.objects().update(Alterations.set(object.withDefinition(format), options, List.of(), context));
                options.finish();
            } else {
                Creations.unsetOrMove(KIND, object, alter, context);
            }
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return Listings.<FileFormatDefinition>inSchema()
                .text("type", format -> format.definition().format().type())
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text(
                        "format_options",
                        format -> FormatProperty.json(format.definition().format()))
                .text("owner_role_type", format -> "ROLE")
                .result(Shown.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        return FormatProperty.result(FormatProperty.of(
                context.require(KIND, describe.name()).definition().format()));
    }
}
