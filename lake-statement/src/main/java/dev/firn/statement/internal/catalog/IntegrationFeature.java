package dev.firn.statement.internal.catalog;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE for catalog integrations, and the jobs that follow their catalogs. */
public final class IntegrationFeature implements Feature {
    private record Property(String name, String type, Object value, String initial) {}

    @Override
    public void install(Registry registry) {
        String kind = CatalogIntegration.KIND.label();
        registry.statement(Statement.Create.class, DEFINE, IntegrationFeature::create, "CREATE " + kind);
        registry.statement(Statement.Alter.class, DEFINE, IntegrationFeature::alter, "ALTER " + kind);
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) ->
                        Definitions.drop(CatalogIntegration.KIND, drop, context, old -> release(old, context)),
                "DROP " + kind);
        registry.statement(Statement.Show.class, READ, IntegrationFeature::show, "SHOW " + kind);
        registry.statement(Statement.OnObject.class, READ, IntegrationFeature::describe, "DESCRIBE " + kind);
        registry.procedure(CommitIntents.PROCEDURE, CatalogRepairs::settle);
        registry.procedure(CatalogSync.PROCEDURE, CatalogRepairs::resetSync);
        registry.jobs(CatalogJob::all);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOnly(create);
        // A catalog says where its tables' files are, and the process reads them wherever that is.
        context.rights().process().requireLocalFiles();
        context.rights().process().requireCredentials();
        CatalogIntegration integration = IntegrationOptions.read(options, context);
        Name name = context.qualify(CatalogIntegration.KIND, create.name());
        if (name.equals(CatalogIntegration.OWN)) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("SNOWFLAKE is the name of Firn's own catalog")
                    .at(create.name().position());
        } else if (Definitions.ifExists(create) == IfExists.REPLACE) {
            context.objects().find(CatalogIntegration.KIND, name).ifPresent(old -> release(old, context));
        }
        return Definitions.create(
                CatalogIntegration.KIND,
                create,
                options,
                integration,
                context,
                created -> integration
                        .volumeId()
                        .flatMap(id -> context.objects().byId(Kinds.EXTERNAL_VOLUME, id))
                        .ifPresent(volume -> context.transaction().tables().use(volume, created)));
    }

    /** Refuses to let an integration go that anything uses. */
    private static void release(CatalogObject<CatalogIntegration> integration, StatementContext context) {
        Transaction transaction = context.transaction();
        Name name = integration.name();
        Stream<Name> databases = transaction.links().all().stream()
                .filter(linked -> linked.link().integration().equals(name))
                .map(linked -> linked.database().name());
        Stream<Name> tables = Stream.concat(
                        transaction.outside().users(name).stream(), CatalogSync.users(name, transaction).stream())
                .map(CatalogObject::name);
        Stream.of(databases, tables, CatalogSync.stopped(name, transaction).stream())
                .flatMap(users -> users)
                .findFirst()
                .ifPresent(user -> {
                    throw ErrorCode.OBJECT_IN_USE
                            .error(integration.title() + " is in use by " + user)
                            .on(name);
                });
        transaction.staging().requireNothingNewer("object/", integration.title());
        integration.definition().volumeId().ifPresent(id -> transaction.tables().stopUsing(id, integration));
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(CatalogIntegration.KIND, alter, context, integration -> {
            if (!(alter.action() instanceof Alteration.Set set)) {
                throw Alterations.unsupported(alter);
            }
            Options options = new Options(set.options(), alter.position());
            CatalogObject<CatalogIntegration> changed = Alterations.set(integration, options, List.of(), context)
                    .withDefinition(IntegrationOptions.alter(integration.definition(), options));
            changed.definition().secrets().forEach((key, secret) -> {
                if (!secret.equals(integration.definition().secrets().get(key))) {
                    context.rights().process().requireSecret(secret);
                }
            });
            options.finish();
            context.objects().update(changed);
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return new Listing<CatalogObject<CatalogIntegration>>()
                .text("name", integration -> integration.name().last())
                .text("type", integration -> "CATALOG")
                .text("category", integration -> "CATALOG")
                .column(
                        "enabled",
                        SqlType.BOOLEAN,
                        integration -> integration.definition().enabled())
                .text("comment", CatalogObject::comment)
                .instant("created_on", CatalogObject::createdOn)
                .result(Shown.objects(CatalogIntegration.KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        CatalogObject<CatalogIntegration> object = context.require(CatalogIntegration.KIND, describe.name());
        CatalogIntegration integration = object.definition();
        List<Property> properties = new ArrayList<>(List.of(
                new Property("ENABLED", "Boolean", integration.enabled(), "false"),
                new Property("CATALOG_SOURCE", "String", integration.source(), ""),
                new Property("TABLE_FORMAT", "String", "ICEBERG", ""),
                new Property("REFRESH_INTERVAL_SECONDS", "Integer", integration.refreshSeconds(), "30")));
        new TreeMap<>(integration.shown())
                .forEach((name, value) -> properties.add(new Property(name, "String", value, "")));
        properties.add(new Property("COMMENT", "String", object.comment(), ""));
        Transaction transaction = context.transaction();
        CatalogSync.stopped(object.name(), transaction)
                .forEach(entry -> properties.add(new Property("SYNC_STOPPED", "String", entry.toString(), "")));
        transaction.intents().unsettled().stream()
                .filter(commit -> commit.address().integration().equals(object.name()))
                .forEach(commit -> properties.add(new Property(
                        "UNSETTLED_COMMIT",
                        "String",
                        commit.id() + " to " + commit.address() + ", made at " + commit.madeOn(),
                        "")));
        return new Listing<Property>()
                .text("property", Property::name)
                .text("property_type", Property::type)
                .text("property_value", Property::value)
                .text("property_default", Property::initial)
                .result(properties);
    }
}
