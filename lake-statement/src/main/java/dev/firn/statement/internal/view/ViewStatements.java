package dev.firn.statement.internal.view;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.View;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import dev.firn.statement.spi.ddl.TraitOptions;
import dev.firn.statement.spi.session.SessionState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE, for views. */
public final class ViewStatements {
    private ViewStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Create.class, DEFINE, ViewStatements::create, "CREATE VIEW");
        registry.statement(Statement.Alter.class, DEFINE, ViewStatements::alter, "ALTER VIEW");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(Kinds.VIEW, drop, context, view -> {}),
                "DROP VIEW");
        registry.statement(Statement.Show.class, READ, ViewStatements::show, "SHOW VIEW");
        registry.statement(Statement.OnObject.class, READ, ViewStatements::describe, "DESCRIBE VIEW");
    }

    private static Result create(Statement.Create create, StatementContext context) {
        if (create.lifetime() == Statement.Lifetime.TRANSIENT) {
            throw invalid(create, "A view cannot be transient");
        }
        Options options = new Options(create.options(), create.position());
        // Changes are always tracked.
        options.flag("CHANGE_TRACKING");
        Fragment<Query> query = create.query().orElseThrow(() -> invalid(create, "A view needs AS and a query"));
        Name name = context.qualify(Kinds.VIEW, create.name());
        Traits traits = TraitOptions.read(create, options, List.of(), context);
        boolean temporary = traits.lifetime() == Lifetime.TEMPORARY;
        if (Definitions.ifExists(create) == IfExists.REPLACE) {
            // With the old view gone first, the new one cannot come to read itself.
            context.objects()
                    .rival(Kinds.VIEW, name, traits)
                    .filter(old -> old.is(Kinds.VIEW))
                    .ifPresent(context.objects()::drop);
        }
        List<Column> output = context.with(context.session()
                        .beside(name)
                        .with(temporary ? SessionState.Temporaries.SEEN : SessionState.Temporaries.REFUSED))
                .binder()
                .query(query.syntax())
                .output();
        try {
            Parser.query(query.text());
        } catch (FirnException e) {
            throw invalid(create, "A view cannot hold bind parameters or session variables")
                    .causedBy(e);
        }
        View view = new View(query.text(), columns(create, output), create.text(), false);
        return Definitions.create(Kinds.VIEW, create, options, view, traits, context, created -> {});
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(
                Kinds.VIEW, alter, context, view -> Alterations.plain(Kinds.VIEW, view, List.of(), alter, context));
    }

    private static List<Field> columns(Statement.Create create, List<Column> output) {
        List<ColumnDefinition> declared = create.columns();
        if (!declared.isEmpty() && declared.size() != output.size()) {
            throw invalid(create, "The view names " + declared.size() + " columns, but its query has " + output.size());
        }
        if (!create.primaryKey().isEmpty()) {
            throw invalid(create, "A view has no primary key");
        }
        List<Field> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < output.size(); i++) {
            String name = declared.isEmpty() ? output.get(i).name() : bareName(declared.get(i));
            if (!names.add(name)) {
                throw invalid(create, "Duplicate column name " + Name.quote(name))
                        .withRemedy("Give each column a name of its own, with AS or in a list after the view's name.");
            }
            columns.add(new Field(name, output.get(i).type()));
        }
        return columns;
    }

    private static String bareName(ColumnDefinition column) {
        if (column.comment().isPresent()) {
            throw ErrorCode.UNSUPPORTED
                    .error("A comment on a view's column is not supported")
                    .at(column.name().position());
        }
        if (column.type().isPresent()
                || column.notNull()
                || column.defaultValue().or(column::virtual).isPresent()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A view's column has only a name")
                    .at(column.name().position());
        }
        return column.name().name();
    }

    private static FirnException invalid(Statement.Create create, String problem) {
        return ErrorCode.INVALID_STATEMENT.error(problem).at(create.name().position());
    }

    private static Result show(Statement.Show show, StatementContext context) {
        Listing<CatalogObject<View>> listing = Shown.<View>listing()
                .text(show.terse() ? "kind" : "reserved", view -> show.terse() ? "VIEW" : "")
                .text("database_name", view -> view.name().parts().get(0))
                .text("schema_name", view -> view.name().parts().get(1));
        if (!show.terse()) {
            listing = listing.text("owner", CatalogObject::owner)
                    .text("comment", CatalogObject::comment)
                    .text("text", view -> view.definition().text())
                    .text("is_secure", view -> view.definition().secure())
                    .text("is_materialized", view -> false)
                    .text("owner_role_type", view -> "ROLE");
        }
        return listing.result(Shown.objects(Kinds.VIEW, show, context));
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
