package dev.firn.external.internal.table;

import static dev.firn.engine.internal.statement.StatementHandler.Effect.DEFINE;
import static dev.firn.engine.internal.statement.StatementHandler.Effect.READ;
import static dev.firn.engine.internal.statement.StatementHandler.Effect.WRITE;
import static dev.firn.external.internal.table.TableDefinition.KIND;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.external.FileRegistration;
import dev.firn.external.RegisteredFile;
import dev.firn.external.internal.Listings;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.table.TableDefinition.VirtualColumn;
import dev.firn.sql.internal.bind.TableArguments;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.syntax.Alteration;
import dev.firn.sql.internal.syntax.ObjectName;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Statement;
import java.util.ArrayList;
import java.util.List;

/** The statements and the table function of external tables. */
public final class ExternalTableStatements {
    private ExternalTableStatements() {}

    public static void install(Registry registry) {
        registry.statement(
                Statement.Create.class,
                DEFINE,
                (create, context) -> new CreateExternalTable(create, context).run(),
                "CREATE EXTERNAL TABLE");
        registry.statement(Statement.Alter.class, WRITE, ExternalTableStatements::alter, "ALTER EXTERNAL TABLE");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, table -> {}),
                "DROP EXTERNAL TABLE");
        registry.statement(Statement.Show.class, READ, ExternalTableStatements::show, "SHOW EXTERNAL TABLE");
        registry.statement(
                Statement.OnObject.class, READ, ExternalTableStatements::describe, "DESCRIBE EXTERNAL TABLE");
        registry.relation(KIND, ExternalSource::open);
        registry.tableFunction("EXTERNAL_TABLE_FILES", ExternalTableStatements::files);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        if (alter.names().size() != 1) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("ALTER EXTERNAL TABLE takes one name")
                    .at(alter.position());
        }
        return Definitions.find(KIND, alter.name(), alter.ifExists(), context)
                .map(table -> alter(table, alter, context))
                .orElseGet(Result::done);
    }

    private static Result alter(CatalogObject<TableDefinition> table, Statement.Alter alter, StatementContext context) {
        if (alter.action() instanceof Alteration.Refresh refresh) {
            return report(
                    new Registration(table, context).refresh(refresh.path().orElse("")));
        } else if (alter.action() instanceof Alteration.Files files) {
            Registration registration = new Registration(table, context);
            return report(files.add() ? registration.add(files.paths()) : registration.remove(files.paths()));
        } else if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            boolean autoRefresh =
                    options.flag("AUTO_REFRESH").orElse(table.definition().autoRefresh());
            String comment = options.text("COMMENT").orElse(table.comment());
            options.finish();
            context.objects()
                    .update(table.withDefinition(table.definition().withAutoRefresh(autoRefresh))
                            .withComment(comment));
            return Result.done();
        }
        throw ErrorCode.UNSUPPORTED
                .error("This form of ALTER EXTERNAL TABLE is not supported")
                .at(alter.position())
                .withRemedy("Use REFRESH, ADD FILES, REMOVE FILES or SET.");
    }

    private static Result report(List<FileRegistration> outcomes) {
        return new Listing<FileRegistration>()
                .text("file", FileRegistration::file)
                .text("status", FileRegistration::status)
                .text("description", FileRegistration::description)
                .result(outcomes);
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return Listings.<TableDefinition>inSchema()
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text(
                        "stage",
                        table -> "@" + table.definition().location().stage().name())
                .text(
                        "location",
                        table -> table.definition().location().stageUrl()
                                + table.definition().location().folder())
                .text(
                        "file_format_name",
                        table -> table.definition().format().named().map(ObjectLink::name))
                .text(
                        "file_format_type",
                        table -> table.definition().format().inline().map(FileFormat::type))
                .text("auto_refresh", table -> table.definition().autoRefresh())
                .text("table_format", table -> "UNSPECIFIED")
                .text("owner_role_type", table -> "ROLE")
                .result(Shown.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        List<VirtualColumn> columns = new ArrayList<>();
        columns.add(new VirtualColumn(Formulas.VALUE.name(), Formulas.VALUE.type(), "", "The value of this row"));
        columns.addAll(context.require(KIND, describe.name()).definition().columns());
        return new Listing<VirtualColumn>()
                .text("name", VirtualColumn::name)
                .text("type", VirtualColumn::type)
                .text("kind", column -> column.expression().isEmpty() ? "COLUMN" : "VIRTUAL")
                .text("null?", column -> "Y")
                .text("default", column -> null)
                .text("primary key", column -> "N")
                .text("unique key", column -> "N")
                .text("check", column -> null)
                .text("expression", column -> column.expression().isEmpty() ? null : column.expression())
                .text("comment", column -> column.comment().isEmpty() ? null : column.comment())
                .result(columns);
    }

    private static Plan files(TableArguments arguments, StatementContext context) {
        arguments.declare("TABLE_NAME");
        Position position = arguments.required("TABLE_NAME").position();
        ObjectName name = new ObjectName(Name.parse(arguments.text("TABLE_NAME").orElse("")), position);
        return new Listing<RegisteredFile>()
                .text("FILE_NAME", RegisteredFile::name)
                .instant("REGISTERED_ON", RegisteredFile::registeredOn)
                .number("FILE_SIZE", RegisteredFile::size)
                .instant("LAST_MODIFIED", RegisteredFile::lastModified)
                .text("ETAG", RegisteredFile::etag)
                .text("MD5", file -> file.etag().matches("\\p{XDigit}{32}") ? file.etag() : null)
                .plan(new FileRegistry(context.require(KIND, name), context).list());
    }
}
