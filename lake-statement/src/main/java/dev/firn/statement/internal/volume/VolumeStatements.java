package dev.firn.statement.internal.volume;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.Kinds.NamedLocation;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements on external volumes. */
public final class VolumeStatements {
    private static final String LOCATIONS = "STORAGE_LOCATIONS";
    private static final String PROVIDER = "STORAGE_PROVIDER";
    private static final String URL = "STORAGE_BASE_URL";
    private static final String ENDPOINT = "STORAGE_ENDPOINT";
    private static final String REGION = "STORAGE_REGION";

    private record Property(String parent, String name, String type, Object value, String initial) {}

    private VolumeStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Create.class, DEFINE, VolumeStatements::create, "CREATE EXTERNAL VOLUME");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(Kinds.EXTERNAL_VOLUME, drop, context, volume -> {}),
                "DROP EXTERNAL VOLUME");
        registry.statement(Statement.Show.class, READ, VolumeStatements::show, "SHOW EXTERNAL VOLUME");
        registry.statement(Statement.OnObject.class, READ, VolumeStatements::describe, "DESCRIBE EXTERNAL VOLUME");
        registry.statement(Statement.Alter.class, DEFINE, AlterVolume::execute, "ALTER EXTERNAL VOLUME");
        registry.function(VolumeVerification.NAME, VolumeVerification::function);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOnly(create);
        List<NamedLocation> locations = options.groups(LOCATIONS).orElseThrow(() -> options.missing(LOCATIONS)).stream()
                .map(each -> location(each, context))
                .toList();
        long names = locations.stream().map(NamedLocation::name).distinct().count();
        if (names == 0 || names < locations.size()) {
            throw options.invalid(LOCATIONS, "must hold one location or more, each with a name of its own");
        }
        ExternalVolume volume =
                new ExternalVolume(locations, options.flag("ALLOW_WRITES").orElse(true));
        return Definitions.create(Kinds.EXTERNAL_VOLUME, create, options, volume, context, created -> {});
    }

    static NamedLocation location(Options options, StatementContext context) {
        try {
            StorageProvider provider =
                    StorageProvider.named(options.keyword(PROVIDER).orElseThrow(() -> options.missing(PROVIDER)));
            options.unsupported("STORAGE_AWS_ACCESS_POINT_ARN");
            if (options.flag("USE_PRIVATELINK_ENDPOINT").orElse(false)) {
                throw ErrorCode.UNSUPPORTED
                        .error("USE_PRIVATELINK_ENDPOINT is not supported")
                        .withRemedy("Give the private address as STORAGE_ENDPOINT.");
            }
            if (provider == StorageProvider.AZURE) {
                // Snowflake needs it to ask the tenant for consent. Here the process signs in by itself.
                options.text("AZURE_TENANT_ID");
            }
            Optional<String> name = options.text("NAME");
            Optional<String> url = options.text(URL);
            String endpoint = options.text(ENDPOINT).orElse(null);
            String region = options.text(REGION).orElse(null);
            Credentials keys = StorageOptions.credentials(options).orElse(null);
            AssumedRole role = StorageOptions.role(options).orElse(null);
            Encryption encryption = StorageOptions.encryption(options).orElse(null);
            options.finish();
            NamedLocation named = new NamedLocation(
                    name.orElseThrow(() -> options.missing("NAME")),
                    new StorageLocation(
                            provider,
                            url.orElseThrow(() -> options.missing(URL)),
                            endpoint,
                            region,
                            keys,
                            role,
                            encryption));
            context.rights().process().requireLocation(named.location());
            return named;
        } catch (FirnException e) {
            throw e.at(options.position(PROVIDER));
        }
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return new Listing<CatalogObject<ExternalVolume>>()
                .text("name", volume -> volume.name().last())
                .column(
                        "allow_writes",
                        SqlType.BOOLEAN,
                        volume -> volume.definition().allowWrites())
                .text("comment", CatalogObject::comment)
                .result(Shown.objects(Kinds.EXTERNAL_VOLUME, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        CatalogObject<ExternalVolume> volume = context.require(Kinds.EXTERNAL_VOLUME, describe.name());
        List<NamedLocation> locations = volume.definition().locations();
        List<Property> properties = new ArrayList<>();
        properties.add(
                new Property("", "ALLOW_WRITES", "Boolean", volume.definition().allowWrites(), "true"));
        for (int i = 0; i < locations.size(); i++) {
            properties.add(
                    new Property(LOCATIONS, "STORAGE_LOCATION_" + (i + 1), "String", json(locations.get(i)), ""));
        }
        properties.add(
                new Property(LOCATIONS, "ACTIVE", "String", locations.get(0).name(), ""));
        properties.add(new Property("", "COMMENT", "String", volume.comment(), ""));
        return new Listing<Property>()
                .text("parent_property", Property::parent)
                .text("property", Property::name)
                .text("property_type", Property::type)
                .text("property_value", Property::value)
                .text("property_default", Property::initial)
                .result(properties);
    }

    /** Leaves the credentials out. */
    private static ObjectNode json(NamedLocation named) {
        StorageLocation location = named.location();
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("NAME", named.name())
                .put(PROVIDER, location.provider().name())
                .put(URL, location.url());
        Optional.ofNullable(location.endpoint()).ifPresent(endpoint -> json.put(ENDPOINT, endpoint));
        Optional.ofNullable(location.region()).ifPresent(region -> json.put(REGION, region));
        Optional.ofNullable(location.role()).ifPresent(role -> {
            json.put(StorageOptions.ROLE, role.arn());
            Optional.ofNullable(role.externalId()).ifPresent(id -> json.put(StorageOptions.EXTERNAL_ID, id));
        });
        Optional.ofNullable(location.encryption()).ifPresent(encryption -> {
            json.put("ENCRYPTION_TYPE", encryption.type().name());
            Optional.ofNullable(encryption.kmsKeyId()).ifPresent(id -> json.put("ENCRYPTION_KMS_KEY_ID", id));
        });
        return json;
    }
}
