package dev.firn.external.internal.format;

import static dev.firn.external.internal.format.FileFormatDefinition.KIND;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileFormats;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.travel.Clones;
import java.util.List;

/** The statements on named file formats. */
public final class FormatStatements {
    private FormatStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new FileFormatService(), new FileFormatSql())
                .alter(FormatStatements::alter)
                .show(FormatStatements::show)
                .describe(FormatStatements::describe)
                .api(FileFormats.class, SessionFileFormats::new)
                .install(registry);
        Clones.install(registry, KIND);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(KIND, alter, context, object -> {
            if (!(alter.action() instanceof Alteration.Set set)) {
                AlterStatements.plain(KIND, object, List.of(), alter, context);
                return;
            }
            FileFormat before = object.definition().format();
            Options options = FormatOptions.over(FormatOptions.spec(before), set.options(), alter.position());
            FileFormat after = FormatOptions.read(options);
            if (after.type() != before.type()) {
                throw FileFormatService.typeChange(before, options.position("TYPE"));
            }
            AlterStatements.update(object.withDefinition(new FileFormatDefinition(after)), options, context);
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return ShowFilter.<FileFormatDefinition>inSchema()
                .text("type", format -> format.definition().format().type())
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text(
                        "format_options",
                        format -> FormatProperty.json(format.definition().format()))
                .text("owner_role_type", format -> "ROLE")
                .result(ShowFilter.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        return FormatProperty.result(FormatProperty.of(
                context.require(KIND, describe.name()).definition().format()));
    }
}
