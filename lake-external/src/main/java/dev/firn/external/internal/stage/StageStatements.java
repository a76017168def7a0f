package dev.firn.external.internal.stage;

import static dev.firn.engine.internal.statement.StatementHandler.Effect.DEFINE;
import static dev.firn.engine.internal.statement.StatementHandler.Effect.READ;
import static dev.firn.external.internal.stage.Stage.KIND;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.engine.internal.statement.catalog.StorageOptions;
import dev.firn.external.internal.Listings;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.format.FormatProperty;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Statement;
import dev.firn.volume.StorageLocation;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** CREATE, DROP, SHOW, DESCRIBE and LIST, for stages. */
public final class StageStatements {
    private record Setting(String parent, FormatProperty property) {}

    private StageStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Create.class, DEFINE, StageStatements::create, "CREATE STAGE");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, stage -> {}),
                "DROP STAGE");
        registry.statement(Statement.Show.class, READ, StageStatements::show, "SHOW STAGE");
        registry.statement(Statement.OnObject.class, READ, StageStatements::describe, "DESCRIBE STAGE");
        registry.statement(Statement.OnStage.class, READ, StageStatements::list, "LIST");
        registry.stages(StageQuery::new);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOnly(create);
        options.unsupported("STORAGE_INTEGRATION", "DIRECTORY", "COPY_OPTIONS", "AWS_ACCESS_POINT_ARN");

        Stage stage = new Stage(location(options, create), FormatChoice.read(options, context));
        return Definitions.create(KIND, create, options, stage, context, created -> {});
    }

    private static StorageLocation location(Options options, Statement.Create create) {
        String url = options.text("URL")
                .orElseThrow(() -> ErrorCode.UNSUPPORTED
                        .error("Internal stages are not supported")
                        .at(create.name().position())
                        .withRemedy("Give the stage a URL."));
        try {
            return StorageLocation.of(url)
                    .withEndpoint(options.text("ENDPOINT").orElse(null))
                    .withEncryption(StorageOptions.encryption(options).orElse(null))
                    .withCredentials(StorageOptions.credentials(options).orElse(null));
        } catch (FirnException e) {
            throw e.at(options.position("URL"));
        }
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return Listings.<Stage>inSchema()
                .text("url", stage -> stage.definition().location().url())
                .text("has_credentials", stage -> stage.definition().location().credentials() == null ? "N" : "Y")
                .text("has_encryption_key", stage -> "N")
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text("region", stage -> stage.definition().location().region())
                .text("type", stage -> "EXTERNAL")
                .text("cloud", stage -> stage.definition().location().provider())
                .text("endpoint", stage -> stage.definition().location().endpoint())
                .text("owner_role_type", stage -> "ROLE")
                .result(Shown.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        Stage stage = context.require(KIND, describe.name()).definition();
        List<Setting> settings = new ArrayList<>();
        FileFormat format = stage.format()
                .map(choice -> choice.resolve(context.objects()))
                .orElseGet(() -> FormatOptions.defaults(FileFormat.Type.CSV));
        FormatProperty.of(format).forEach(property -> settings.add(new Setting("STAGE_FILE_FORMAT", property)));
        String url = Json.text(List.of(stage.location().url()));
        settings.add(new Setting("STAGE_LOCATION", new FormatProperty("URL", "String", url, "")));
        String endpoint = stage.location().endpoint();
        if (endpoint != null) {
            settings.add(new Setting("STAGE_LOCATION", new FormatProperty("ENDPOINT", "String", endpoint, "")));
        }
        return new Listing<Setting>()
                .text("parent_property", Setting::parent)
                .text("property", setting -> setting.property().name())
                .text("property_type", setting -> setting.property().type())
                .text("property_value", setting -> setting.property().value())
                .text("property_default", setting -> setting.property().defaultValue())
                .result(settings);
    }

    private static Result list(Statement.OnStage list, StatementContext context) {
        StageFiles files = Stage.require(list.location(), context).definition().open(context);
        Options options = new Options(list.options(), list.position());
        FileFilter filter = FileFilter.read(options);
        options.finish();
        return new Listing<Row>()
                .text("name", file -> files.url(FileColumns.name(file)))
                .number("size", file -> files.file(file).size())
                .text("md5", file -> files.file(file).etag())
                .text(
                        "last_modified",
                        file -> DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                files.file(file).modified().atOffset(ZoneOffset.UTC)))
                .result(files.list(list.location().path()).stream()
                        .filter(file -> filter.matches(FileColumns.name(file)))
                        .toList());
    }
}
