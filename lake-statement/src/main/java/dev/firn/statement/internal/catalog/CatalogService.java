package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.CatalogSpec;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.ProcessAccess;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.CatalogSources;
import dev.firn.catalog.spi.integration.CatalogSources.Aws;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Creates and changes catalog integrations. */
final class CatalogService implements ObjectService<CatalogIntegration, CatalogSpec> {
    @Override
    public ObjectKind<CatalogIntegration> kind() {
        return CatalogIntegration.KIND;
    }

    @Override
    public void create(Declaration<CatalogIntegration, CatalogSpec> declaration) {
        StatementContext context = declaration.context();
        CatalogIntegration integration = define(declaration);
        if (declaration.name().equals(CatalogIntegration.OWN)) {
            throw ErrorCode.OBJECT_EXISTS.error("SNOWFLAKE is the name of Firn's own catalog");
        } else if (declaration.mode() == CreateMode.REPLACE) {
            declaration.existing().ifPresent(old -> beforeDrop(old, context));
        }
        useVolume(declaration.create(integration), context);
    }

    @Override
    public void alter(
            CatalogObject<CatalogIntegration> existing, Declaration<CatalogIntegration, CatalogSpec> declaration) {
        CatalogIntegration after = define(declaration);
        boolean moves = !address(after).equals(address(existing.definition()));
        if (moves) {
            // The tables that use it would come to mean those of another catalog.
            beforeDrop(existing, declaration.context());
        }
        CatalogObject<CatalogIntegration> altered = declaration.update(existing, after);
        if (moves) {
            useVolume(altered, declaration.context());
        }
    }

    /** Returns what says which catalog is meant: all but how Firn signs in to it. */
    private static List<Object> address(CatalogIntegration integration) {
        Map<String, String> properties = new HashMap<>(integration.properties());
        properties
                .keySet()
                .removeIf(key -> key.startsWith("rest.")
                        || key.startsWith("header.")
                        || key.equals(Aws.PROVIDER)
                        || Set.of("oauth2-server-uri", "scope", CatalogSources.OAUTH_CLIENT_ID)
                                .contains(key));
        return List.of(integration.source(), integration.volumeId(), properties);
    }

    private static CatalogIntegration define(Declaration<CatalogIntegration, CatalogSpec> declaration) {
        // A catalog says where its tables' files are, and the process reads them wherever that is.
        ProcessAccess process = declaration.context().rights().process();
        process.requireLocalFiles();
        process.requireCredentials();
        return CatalogProperties.of(declaration.spec(), declaration.source(), declaration.context());
    }

    private static void useVolume(CatalogObject<CatalogIntegration> integration, StatementContext context) {
        integration
                .definition()
                .volumeId()
                .flatMap(id -> context.objects().byId(Kinds.EXTERNAL_VOLUME, id))
                .ifPresent(volume -> context.transaction().tables().volumes().use(volume, integration));
    }

    /** Refuses to let an integration go that anything uses. */
    @Override
    public void beforeDrop(CatalogObject<CatalogIntegration> integration, StatementContext context) {
        Transaction transaction = context.transaction();
        Name name = integration.name();
        Stream<Name> databases = LinkedDatabases.of(transaction).all().stream()
                .filter(linked -> linked.link().integration().equals(name))
                .map(linked -> linked.database().name());
        Stream<Name> tables = Stream.concat(
                        ExternallyManagedTables.of(transaction).users(name).stream(),
                        CatalogSync.users(name, transaction).stream())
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
        integration
                .definition()
                .volumeId()
                .ifPresent(id -> transaction.tables().volumes().stopUsing(id, integration));
    }

    @Override
    public CatalogSpec describe(CatalogObject<CatalogIntegration> object, StatementContext context) {
        CatalogIntegration integration = object.definition();
        Map<String, Secret> secrets =
                new HashMap<>(context.rights().has(object, Privilege.OWNERSHIP) ? integration.secrets() : Map.of());
        CatalogSpec spec = CatalogSpec.of(object.name().toString(), integration.source())
                .enabled(integration.enabled())
                .refreshInterval(Duration.ofSeconds(integration.refreshSeconds()));
        for (Map.Entry<String, String> shown : integration.shown().entrySet()) {
            String key = shown.getKey();
            Secret secret = secrets.remove(key);
            if (CatalogOption.exists(key)) {
                spec = spec.option(key, shown.getValue());
            } else if (secret != null || !integration.secrets().containsKey(key)) {
                spec = spec.property(key, secret == null ? shown.getValue() : secret.value());
            }
        }
        for (CatalogOption option : CatalogOption.values()) {
            Secret secret = secrets.get(option.secretProperty);
            spec = secret == null ? spec : option.set(spec, secret.value());
        }
        // A statement with REST_AUTHENTICATION could leave its type out.
        boolean untyped = CatalogOption.OAUTH_CLIENT_ID.in(spec).isPresent()
                && CatalogOption.TYPE.in(spec).isEmpty();
        return untyped ? CatalogOption.TYPE.set(spec, "OAUTH") : spec;
    }
}
