package dev.firn.statement.internal.view;

import dev.firn.api.Field;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.View;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.Views;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.List;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE, for views. */
public final class ViewStatements {
    private ViewStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new ViewService(), new ViewSql())
                .alter(ViewStatements::alter)
                .show(ViewStatements::show)
                .describe(ViewStatements::describe)
                .api(Views.class, SessionViews::new)
                .install(registry);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(
                Kinds.VIEW, alter, context, view -> AlterStatements.plain(Kinds.VIEW, view, List.of(), alter, context));
    }

    private static Result show(Statement.Show show, StatementContext context) {
        Listing<CatalogObject<View>> listing = ShowFilter.inSchema(ShowFilter.<View>listing()
                .text(show.terse() ? "kind" : "reserved", view -> show.terse() ? "VIEW" : ""));
        if (!show.terse()) {
            listing = listing.text("owner", CatalogObject::owner)
                    .text("comment", CatalogObject::comment)
                    .text("text", view -> view.definition().text())
                    .text("is_secure", view -> view.definition().secure())
                    .text("is_materialized", view -> false)
                    .text("owner_role_type", view -> "ROLE");
        }
        return listing.result(ShowFilter.objects(Kinds.VIEW, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        return new Listing<Field>()
                .text("name", Field::name)
                .text("type", Field::type)
                .text("kind", column -> "COLUMN")
                .text("null?", column -> "Y")
                .text("default", column -> null)
                .text("primary key", column -> "N")
                .text("unique key", column -> "N")
                .text("check", column -> null)
                .text("expression", column -> null)
                .text("comment", column -> null)
                .result(context.require(Kinds.VIEW, describe.name())
                        .definition()
                        .columns());
    }
}
