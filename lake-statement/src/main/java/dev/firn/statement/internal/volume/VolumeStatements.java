package dev.firn.statement.internal.volume;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.Kinds.NamedLocation;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.Volumes;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements on external volumes. */
public final class VolumeStatements {
    private record Property(String parent, String name, String type, Object value, String initial) {}

    private VolumeStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new VolumeService(), new VolumeSql())
                .alter(AlterVolume::execute)
                .show(VolumeStatements::show)
                .describe(VolumeStatements::describe)
                .undroppable()
                .api(Volumes.class, SessionVolumes::new)
                .install(registry);
        registry.function(VolumeVerification.NAME, VolumeVerification::function);
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return new Listing<CatalogObject<ExternalVolume>>()
                .text("name", volume -> volume.name().last())
                .column(
                        "allow_writes",
                        SqlType.BOOLEAN,
                        volume -> volume.definition().allowWrites())
                .text("comment", CatalogObject::comment)
                .result(ShowFilter.objects(Kinds.EXTERNAL_VOLUME, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        CatalogObject<ExternalVolume> volume = context.require(Kinds.EXTERNAL_VOLUME, describe.name());
        List<NamedLocation> locations = volume.definition().locations();
        List<Property> properties = new ArrayList<>();
        properties.add(
                new Property("", "ALLOW_WRITES", "Boolean", volume.definition().allowWrites(), "true"));
        for (int i = 0; i < locations.size(); i++) {
            properties.add(new Property(
                    VolumeSql.LOCATIONS, "STORAGE_LOCATION_" + (i + 1), "String", json(locations.get(i)), ""));
        }
        properties.add(new Property(
                VolumeSql.LOCATIONS, "ACTIVE", "String", locations.get(0).name(), ""));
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
                .put(VolumeSql.PROVIDER, location.provider().name())
                .put(VolumeSql.URL, location.url());
        Optional.ofNullable(location.endpoint()).ifPresent(endpoint -> json.put(VolumeSql.ENDPOINT, endpoint));
        Optional.ofNullable(location.region()).ifPresent(region -> json.put(VolumeSql.REGION, region));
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
