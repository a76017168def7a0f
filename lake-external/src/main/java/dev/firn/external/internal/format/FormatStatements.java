package dev.firn.external.internal.format;

import static dev.firn.engine.internal.statement.StatementHandler.Effect.DEFINE;
import static dev.firn.engine.internal.statement.StatementHandler.Effect.READ;
import static dev.firn.external.internal.format.NamedFormat.KIND;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.external.internal.Listings;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Statement;
import java.util.Optional;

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
        registry.statement(Statement.Show.class, READ, FormatStatements::show, "SHOW FILE FORMAT");
        registry.statement(Statement.OnObject.class, READ, FormatStatements::describe, "DESCRIBE FILE FORMAT");
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOnly(create);
        NamedFormat format = new NamedFormat(FormatOptions.read(options));
        if (create.existing() != Statement.Existing.ALTER) {
            return Definitions.create(KIND, create, options, format, context, created -> {});
        }
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        Optional<CatalogObject<NamedFormat>> existing = Definitions.find(KIND, create.name(), true, context);
        CatalogObject<NamedFormat> object =
                existing.orElseGet(() -> context.objects().create(KIND, context.qualify(KIND, create.name()), format));
        FileFormat.Type type = object.definition().format().type();
        if (type != format.format().type()) {
            throw options.invalid("TYPE", "cannot be altered from " + type).withRemedy("Use CREATE OR REPLACE.");
        }
        context.objects().update(object.withDefinition(format).withComment(comment));
        return Result.done();
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return Listings.<NamedFormat>inSchema()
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
        return new Listing<FormatProperty>()
                .text("property", FormatProperty::name)
                .text("property_type", FormatProperty::type)
                .text("property_value", FormatProperty::value)
                .text("property_default", FormatProperty::defaultValue)
                .result(FormatProperty.of(
                        context.require(KIND, describe.name()).definition().format()));
    }
}
