package dev.firn.external.internal.stage;

import static dev.firn.external.internal.stage.StageDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.external.internal.Creations;
import dev.firn.external.internal.Listings;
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
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import dev.firn.statement.spi.ddl.TraitOptions;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.ArrayList;
import java.util.List;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE, for stages. */
public final class StageStatements {
    private record Setting(String parent, FormatProperty property) {}

    private StageStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Create.class, DEFINE, StageStatements::create, "CREATE STAGE");
        registry.statement(Statement.OnObject.class, DEFINE, StageStatements::drop, "DROP STAGE");
        registry.statement(Statement.Alter.class, DEFINE, StageStatements::alter, "ALTER STAGE");
        registry.statement(Statement.Show.class, READ, StageStatements::show, "SHOW STAGE");
        registry.statement(Statement.OnObject.class, READ, StageStatements::describe, "DESCRIBE STAGE");
        Clones.install(registry, KIND, (clone, context) -> clone.definition().authorize(context));
        registry.cloner(KIND, new Cloner() {
            @Override
            public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
                context.objects().as(KIND, copy).definition().authorize(context);
            }
        });
        StorageIntegrationStatements.install(registry);
        AnyIntegration.install(registry);
        FileCommands.install(registry);
        PutAndGet.install(registry);
        registry.stages(StageQuery::new);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOfAnyLifetime(create);
        if (create.existing() == Statement.Existing.REPLACE) {
            context.objects()
                    .rival(
                            KIND,
                            context.qualify(KIND, create.name()),
                            Traits.PLAIN.withLifetime(TraitOptions.lifetime(create)))
                    .ifPresent(old -> InternalStages.discard(context.objects().as(KIND, old), context));
        }
        StageDefinition stage = StageOptions.set(StageOptions.INTERNAL, options, context);
        if (stage.external().isEmpty()) {
            InternalStages.sweep(context);
        }
        return Creations.createOrAlter(
                KIND, create, options, stage, context, (old, now) -> requireSameKind(old, now, options));
    }

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        List<String> doubts = new ArrayList<>();
        Result result = Definitions.drop(
                KIND,
                drop,
                context,
                stage -> InternalStages.discard(stage, context).ifPresent(doubts::add));
        return doubts.isEmpty()
                ? result
                : Result.status(drop.name().name().last() + " successfully dropped. Its folder is kept, as "
                        + doubts.get(0) + ".");
    }

    private static void requireSameKind(StageDefinition old, StageDefinition now, Options options) {
        if (old.external().isPresent() != now.external().isPresent()) {
            throw options.invalid("URL", "can be neither added to a stage nor taken from it")
                    .withRemedy("Use CREATE OR REPLACE.");
        }
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(KIND, alter, context, object -> {
            if (alter.action() instanceof Alteration.Set set) {
                Options options = new Options(set.options(), alter.position());
                StageDefinition stage = StageOptions.set(object.definition(), options, context);
                requireSameKind(object.definition(), stage, options);
                context.objects().update(Alterations.set(object.withDefinition(stage), options, List.of(), context));
                options.finish();
            } else if (alter.action() instanceof Alteration.Refresh) {
                FileCommands.requireDirectory(object);
            } else {
                Creations.unsetOrMove(KIND, object, alter, context);
            }
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return Listings.<StageDefinition>inSchema()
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
                .result(Shown.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        StageDefinition stage = context.require(KIND, describe.name()).definition();
        List<Setting> settings = new ArrayList<>();
        FileFormat format = stage.format()
                .map(choice -> choice.resolve(context.objects()))
                .orElseGet(() -> FormatOptions.defaults(FileFormat.Type.CSV));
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
