package dev.firn.statement.internal.catalog;

import dev.firn.api.SqlType;
import dev.firn.catalog.Catalogs;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE for catalog integrations, and the jobs that follow their catalogs. */
public final class CatalogFeature implements Feature {
    private record Property(String name, String type, Object value, String initial) {}

    @Override
    public void install(Registry registry) {
        ObjectType.of(new CatalogService(), new CatalogSql())
                .alter(CatalogFeature::alter)
                .show(CatalogFeature::show)
                .describe(CatalogFeature::describe)
                .api(Catalogs.class, SessionCatalogs::new)
                .install(registry);
        registry.procedure(CommitIntents.PROCEDURE, CatalogRepairs::settle);
        registry.procedure(CatalogSync.PROCEDURE, CatalogRepairs::resetSync);
        registry.jobs(CatalogJob::all);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(CatalogIntegration.KIND, alter, context, integration -> {
            Options options = AlterStatements.requireSet(alter);
            CatalogObject<CatalogIntegration> changed = AlterStatements.set(integration, options, List.of(), context)
                    .withDefinition(altered(integration.definition(), options, context));
            options.finish();
            context.objects().update(changed);
        });
    }

    /** ALTER leaves the catalog where it is, so it works on one whose source is not on the class path. */
    private static CatalogIntegration altered(CatalogIntegration old, Options options, StatementContext context) {
        Map<String, Secret> secrets = new HashMap<>(old.secrets());
        options.group(CatalogOption.Group.REST_AUTHENTICATION.name()).ifPresent(group -> {
            for (CatalogOption option : List.of(CatalogOption.OAUTH_CLIENT_SECRET, CatalogOption.BEARER_TOKEN)) {
                group.text(option.name()).map(Secret::new).ifPresent(secret -> {
                    if (secrets.put(option.secretProperty, secret) == null) {
                        throw group.invalid(option.name(), "does not fit the integration's type of authentication");
                    }
                    context.rights().process().requireSecret(secret);
                });
            }
            group.finish();
        });
        return new CatalogIntegration(
                old.source(),
                old.properties(),
                secrets,
                old.namespace(),
                old.volumeId(),
                old.shown(),
                options.flag("ENABLED").orElse(old.enabled()),
                PollInterval.read(options, CatalogSql.INTERVAL)
                        .map(interval -> (int) interval.toSeconds())
                        .orElse(old.refreshSeconds()));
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
                .result(ShowFilter.objects(CatalogIntegration.KIND, show, context));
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
        CommitIntents.of(transaction).unsettled().stream()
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
