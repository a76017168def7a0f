package dev.firn.external.internal.stage;

import static dev.firn.external.internal.stage.StageDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.StageSpec;
import dev.firn.external.Stages;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.format.FormatProperty;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.Ddl;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements on stages. */
public final class StageStatements {
    private record Setting(String parent, FormatProperty property) {}

    private StageStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new StageService(), new StageSql())
                .on("DROP", Statement.OnObject.class, DEFINE, StageStatements::drop)
                .alter(StageStatements::alter)
                .show(StageStatements::show)
                .describe(StageStatements::describe)
                .clonedBy(new Cloner() {
                    @Override
                    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
                        finishClone(context.objects().as(KIND, copy), all, context);
                    }
                })
                .api(Stages.class, SessionStages::new)
                .install(registry);
        Clones.install(registry, KIND, (clone, context) -> clone.definition().authorize(context));
        StorageIntegrationStatements.install(registry);
        AnyIntegration.install(registry);
        FileCommands.install(registry);
        PutAndGet.install(registry);
        registry.stages(StageQuery::new);
    }

    private static void finishClone(CatalogObject<StageDefinition> clone, Cloner.Cloned all, StatementContext context) {
        StageDefinition stage = clone.definition();
        stage.authorize(context);
        context.objects()
                .update(clone.withDefinition(new StageDefinition(
                        stage.external(),
                        stage.integration(),
                        stage.format().map(choice -> choice.inClone(all, context.objects())),
                        stage.directory())));
    }

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        Optional<String> kept = DdlStatements.find(KIND, drop.name(), drop.ifExists(), context)
                .flatMap(stage -> InternalStages.reasonToKeep(stage, context));
        Result result = DdlStatements.drop(new StageService(), drop, context);
        return kept.map(reason -> Result.status(
                        drop.name().name().last() + " successfully dropped. Its folder is kept, as " + reason + "."))
                .orElse(result);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(KIND, alter, context, object -> {
            if (alter.action() instanceof Alteration.Set set) {
                StageService service = new StageService();
                Options options = new Options(set.options(), alter.position());
                StageSpec spec = StageSql.set(Ddl.describe(service, object, context), options, context);
                options.finish();
                options.position("URL").locate(() -> Ddl.alter(service, object, spec, context));
            } else if (alter.action() instanceof Alteration.Refresh) {
                FileCommands.requireDirectory(object);
            } else {
                AlterStatements.plain(KIND, object, List.of(), alter, context);
            }
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return ShowFilter.<StageDefinition>inSchema()
                .text(
                        "url",
                        stage -> stage.definition()
                                .external()
                                .map(StorageLocation::url)
                                .orElse(""))
                .text(
                        "has_credentials",
                        stage -> stage.definition()
                                        .external()
                                        .map(StorageLocation::credentials)
                                        .isPresent()
                                ? "Y"
                                : "N")
                .text("has_encryption_key", stage -> "N")
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text("region", stage -> stage.definition().external().map(StorageLocation::region))
                .text(
                        "type",
                        stage -> (stage.definition().external().isPresent() ? "EXTERNAL" : "INTERNAL")
                                + (stage.isTemporary() ? " TEMPORARY" : ""))
                .text("cloud", stage -> stage.definition().external().map(StorageLocation::provider))
                .text(
                        "storage_integration",
                        stage -> stage.definition().integration().map(ObjectLink::name))
                .text("endpoint", stage -> stage.definition().external().map(StorageLocation::endpoint))
                .text("owner_role_type", stage -> "ROLE")
                .text("directory_enabled", stage -> stage.definition().directory() ? "Y" : "N")
                .result(ShowFilter.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        StageDefinition stage = context.require(KIND, describe.name()).definition();
        List<Setting> settings = new ArrayList<>();
        FileFormat format = stage.format()
                .map(choice -> choice.resolve(context.objects()))
                .orElseGet(() -> FormatOptions.defaults(FileFormatSpec.Type.CSV));
        FormatProperty.of(format).forEach(property -> settings.add(new Setting("STAGE_FILE_FORMAT", property)));
        String url = stage.external()
                .map(location -> Json.text(List.of(location.url())))
                .orElse("");
        settings.add(new Setting("STAGE_LOCATION", new FormatProperty("URL", "String", url, "")));
        stage.external()
                .map(StorageLocation::endpoint)
                .ifPresent(endpoint -> settings.add(
                        new Setting("STAGE_LOCATION", new FormatProperty("ENDPOINT", "String", endpoint, ""))));
        stage.integration()
                .ifPresent(link -> settings.add(new Setting(
                        "STAGE_INTEGRATION",
                        new FormatProperty(
                                "STORAGE_INTEGRATION", "String", link.name().last(), ""))));
        settings.add(new Setting(
                "DIRECTORY", new FormatProperty("ENABLE", "Boolean", String.valueOf(stage.directory()), "false")));
        return new Listing<Setting>()
                .text("parent_property", Setting::parent)
                .text("property", setting -> setting.property().name())
                .text("property_type", setting -> setting.property().type())
                .text("property_value", setting -> setting.property().value())
                .text("property_default", setting -> setting.property().defaultValue())
                .result(settings);
    }
}
