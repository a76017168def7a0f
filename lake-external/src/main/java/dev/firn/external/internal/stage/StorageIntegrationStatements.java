package dev.firn.external.internal.stage;

import static dev.firn.external.internal.stage.StorageIntegration.KIND;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.format.FormatProperty;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ParameterOptions;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** CREATE, ALTER, DROP, SHOW and DESCRIBE, for storage integrations. */
final class StorageIntegrationStatements {
    private static final String ALLOWED = "STORAGE_ALLOWED_LOCATIONS";
    private static final String BLOCKED = "STORAGE_BLOCKED_LOCATIONS";
    private static final String ROLE = StorageOptions.ROLE;
    private static final String EXTERNAL_ID = StorageOptions.EXTERNAL_ID;
    private static final String TENANT = "AZURE_TENANT_ID";

    private enum Use {
        EXTERNAL_STAGE
    }

    private StorageIntegrationStatements() {}

    static void install(Registry registry) {
        ObjectType.of(
                        new DefinitionService<>(KIND),
                        SqlAdapter.ofOptions(StorageIntegrationStatements::read, StorageIntegrationStatements::write))
                .alter(StorageIntegrationStatements::alter)
                .show(StorageIntegrationStatements::show)
                .describe(StorageIntegrationStatements::describe)
                .install(registry);
    }

    private static void write(StorageIntegration integration, DdlWriter ddl) {
        ddl.option("TYPE", Use.EXTERNAL_STAGE)
                .option("STORAGE_PROVIDER", integration.provider().name())
                .option("ENABLED", integration.enabled())
                .option(ALLOWED, integration.allowed())
                .option(BLOCKED, integration.blocked())
                .option(TENANT, integration.tenant());
        StorageOptions.write(integration.role().orElse(null), ddl);
    }

    private static StorageIntegration read(Options options, StatementContext context) {
        if (options.choice("TYPE", Use.class).isEmpty()) {
            throw options.missing("TYPE");
        }
        StorageProvider provider = options.choice("STORAGE_PROVIDER", StorageProvider.class)
                .orElseThrow(() -> options.missing("STORAGE_PROVIDER"));
        context.rights().process().requireProvider(provider);
        StorageIntegration blank =
                new StorageIntegration(provider, true, List.of(), List.of(), Optional.empty(), Optional.empty());
        return set(blank, options);
    }

    private static StorageIntegration set(StorageIntegration old, Options options) {
        options.unsupported("STORAGE_AWS_OBJECT_ACL", "USE_PRIVATELINK_ENDPOINT");
        List<String> allowed = locations(ALLOWED, options, old).orElse(old.allowed());
        if (allowed.isEmpty()) {
            throw options.missing(ALLOWED);
        }
        return new StorageIntegration(
                old.provider(),
                options.flag("ENABLED").orElse(old.enabled()),
                allowed,
                locations(BLOCKED, options, old).orElse(old.blocked()),
                old.provider().isS3() ? StorageOptions.role(options, old.role()) : Optional.empty(),
                old.provider() == StorageProvider.AZURE ? options.text(TENANT).or(old::tenant) : Optional.empty());
    }

    private static Optional<List<String>> locations(String name, Options options, StorageIntegration integration) {
        return options.texts(name)
                .map(urls -> urls.stream()
                        .map(url -> {
                            if (url.equals(StorageIntegration.ANYWHERE) && name.equals(ALLOWED)) {
                                return url;
                            } else if (StorageProvider.find(url)
                                    .filter(integration::serves)
                                    .isEmpty()) {
                                throw options.invalid(name, "must list URLs of provider " + integration.provider());
                            }
                            return StorageLocation.of(url).url();
                        })
                        .toList());
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(KIND, alter, context, object -> {
            StorageIntegration old = object.definition();
            context.rights().process().requireProvider(old.provider());
            if (alter.action() instanceof Alteration.Set set) {
                Options options = new Options(set.options(), alter.position());
                AlterStatements.update(object.withDefinition(set(old, options)), options, context);
            } else if (alter.action() instanceof Alteration.Unset unset) {
                CatalogObject<StorageIntegration> changed = object;
                for (Identifier name : unset.names()) {
                    changed = name.name().equals(BLOCKED)
                            ? changed.withDefinition(new StorageIntegration(
                                    old.provider(), old.enabled(), old.allowed(), List.of(), old.role(), old.tenant()))
                            : ParameterOptions.unset(changed, name, List.of());
                }
                context.objects().update(changed);
            } else {
                AlterStatements.move(KIND, object, alter, context);
            }
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return new Listing<CatalogObject<StorageIntegration>>()
                .text("name", object -> object.name().last())
                .text("type", object -> Use.EXTERNAL_STAGE)
                .text("category", object -> "STORAGE")
                .text("enabled", object -> object.definition().enabled())
                .text("comment", CatalogObject::comment)
                .instant("created_on", CatalogObject::createdOn)
                .result(ShowFilter.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        CatalogObject<StorageIntegration> object = context.require(KIND, describe.name());
        StorageIntegration integration = object.definition();
        List<FormatProperty> properties = new ArrayList<>(List.of(
                new FormatProperty("ENABLED", "Boolean", String.valueOf(integration.enabled()), "false"),
                new FormatProperty(
                        "STORAGE_PROVIDER", "String", integration.provider().name(), ""),
                new FormatProperty(ALLOWED, "List", String.join(",", integration.allowed()), "[]"),
                new FormatProperty(BLOCKED, "List", String.join(",", integration.blocked()), "[]")));
        integration.role().ifPresent(role -> properties.add(new FormatProperty(ROLE, "String", role.arn(), "")));
        integration
                .role()
                .map(AssumedRole::externalId)
                .ifPresent(id -> properties.add(new FormatProperty(EXTERNAL_ID, "String", id, "")));
        integration.tenant().ifPresent(tenant -> properties.add(new FormatProperty(TENANT, "String", tenant, "")));
        properties.add(new FormatProperty("COMMENT", "String", object.comment(), ""));
        return FormatProperty.result(properties);
    }
}
