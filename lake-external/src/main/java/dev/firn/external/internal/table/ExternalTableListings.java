package dev.firn.external.internal.table;

import static dev.firn.external.internal.table.ExternalTableDefinition.KIND;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.RegisteredFile;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.load.LoadReports;
import dev.firn.external.internal.notification.EventInbox;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What SHOW, DESCRIBE, INFORMATION_SCHEMA and the status function say of external tables. */
final class ExternalTableListings {
    static final String STATUS = "SYSTEM$EXTERNAL_TABLE_PIPE_STATUS";

    private ExternalTableListings() {}

    static Result show(Statement.Show show, StatementContext context) {
        return ShowFilter.<ExternalTableDefinition>inSchema()
                .text("invalid", table -> fault(table, context).isPresent())
                .text("invalid_reason", table -> fault(table, context))
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text("stage", table -> table.definition().location().stage().map(stage -> "@" + stage.name()))
                .text("location", table -> table.definition().location().url())
                .text(
                        "file_format_name",
                        table -> table.definition().format().named().map(ObjectLink::name))
                .text(
                        "file_format_type",
                        table -> table.definition().format().inline().map(FileFormat::type))
                .text(
                        "notification_channel",
                        table -> table.definition().subscription().channel(context.objects()))
                .text("auto_refresh", table -> table.definition().autoRefresh())
                .text("table_format", table -> "UNSPECIFIED")
                .text("owner_role_type", table -> "ROLE")
                .result(ShowFilter.objects(KIND, show, context));
    }

    /** Says why a table cannot be read, if its stage or format has gone. */
    private static Optional<String> fault(CatalogObject<ExternalTableDefinition> table, StatementContext context) {
        try {
            table.definition().location().open(table.name(), context);
            table.definition().format().resolve(context.objects());
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e.problem());
        }
    }

    static Plan view(Name database, StatementContext context) {
        return new Listing<CatalogObject<ExternalTableDefinition>>()
                .text("TABLE_CATALOG", table -> database.last())
                .text("TABLE_SCHEMA", table -> table.name().parts().get(1))
                .text("TABLE_NAME", table -> table.name().last())
                .text("TABLE_OWNER", CatalogObject::owner)
                .instant("CREATED", CatalogObject::createdOn)
                .text("COMMENT", table -> table.comment().isEmpty() ? null : table.comment())
                .text("LOCATION", table -> table.definition().location().url())
                .text(
                        "FILE_FORMAT_NAME",
                        table -> table.definition().format().named().map(ObjectLink::name))
                .text(
                        "FILE_FORMAT_TYPE",
                        table -> table.definition().format().inline().map(FileFormat::type))
                .plan(context.objects().list(KIND, database));
    }

    static Result describe(Statement.OnObject describe, StatementContext context) {
        List<VirtualColumn> columns = new ArrayList<>();
        columns.add(
                new VirtualColumn(BoundColumns.VALUE.name(), BoundColumns.VALUE.type(), "", "The value of this row"));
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

    static Plan files(TableArguments arguments, StatementContext context) {
        CatalogObject<ExternalTableDefinition> table = named(arguments.declare("TABLE_NAME"), context);
        return new Listing<RegisteredFile>()
                .text("FILE_NAME", RegisteredFile::name)
                .instant("REGISTERED_ON", RegisteredFile::registeredOn)
                .number("FILE_SIZE", RegisteredFile::size)
                .instant("LAST_MODIFIED", RegisteredFile::lastModified)
                .text("ETAG", RegisteredFile::etag)
                .text("MD5", file -> file.etag().matches("\\p{XDigit}{32}") ? file.etag() : null)
                .plan(context.isDryRun() ? List.of() : new FileRegistry(table, context).list());
    }

    static Plan errors(TableArguments arguments, StatementContext context) {
        CatalogObject<ExternalTableDefinition> object = named(arguments.declare("TABLE_NAME"), context);
        context.rights().require(object, Privilege.SELECT);
        ExternalTableSource table = ExternalTableSource.open(object, Optional.empty(), context.asOwnerOf(object));
        return LoadReports.REJECTIONS.plan(context.isDryRun() ? List.of() : table.badRecords(context.workspace()));
    }

    /** Returns the table that the argument TABLE_NAME names. */
    static CatalogObject<ExternalTableDefinition> named(TableArguments arguments, StatementContext context) {
        Position position = arguments.required("TABLE_NAME").position();
        return context.require(
                KIND, new ObjectName(Name.parse(arguments.text("TABLE_NAME").orElse("")), position));
    }

    static SqlFunction status(StatementContext context) {
        return SqlFunction.scalar(
                STATUS + "(table_name)",
                "Returns JSON text that says how an external table's AUTO_REFRESH fares.",
                call -> {
                    CatalogObject<ExternalTableDefinition> table =
                            context.require(KIND, Name.parse(call.constant(0, SqlType.VARCHAR, String.class)));
                    ExternalTableDefinition definition = table.definition();
                    return Exprs.of(Json.text(EventInbox.of(table, context)
                            .status(
                                    definition.autoRefresh() ? "RUNNING" : "PAUSED",
                                    definition.subscription().channel(context.objects()))));
                });
    }
}
