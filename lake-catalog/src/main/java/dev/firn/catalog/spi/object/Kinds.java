package dev.firn.catalog.spi.object;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.ObjectKind.Level;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kinds of object that belong to no one feature, and the objects that every lakehouse starts with. */
public final class Kinds {
    public static final ObjectKind<Container> DATABASE = ObjectKind.of("DATABASE", Level.ACCOUNT, Container.class);
    public static final ObjectKind<Container> SCHEMA = ObjectKind.of("SCHEMA", Level.DATABASE, Container.class);
    public static final ObjectKind<Warehouse> WAREHOUSE = ObjectKind.of("WAREHOUSE", Level.ACCOUNT, Warehouse.class);
    public static final ObjectKind<ExternalVolume> EXTERNAL_VOLUME =
            ObjectKind.of("EXTERNAL VOLUME", Level.ACCOUNT, ExternalVolume.class);
    public static final ObjectKind<View> VIEW = ObjectKind.relation("VIEW", View.class);
    public static final ObjectKind<Table> TABLE = ObjectKind.relation("TABLE", Table.class);

    public static final Name MAIN = Name.of("MAIN");
    public static final String PUBLIC = "PUBLIC";
    public static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";
    public static final Name DEFAULT_WAREHOUSE = Name.of("DEFAULT_WH");
    public static final Name DEFAULT_VOLUME = Name.of("SNOWFLAKE_MANAGED");
    public static final String ACCOUNTADMIN = "ACCOUNTADMIN";
    public static final String SYSADMIN = "SYSADMIN";

    private Kinds() {}

    /**
     * A database or a schema. What SQL sets on it is in its {@link Traits}.
     *
     * @param properties what other engines keep on a schema, as on any Iceberg namespace
     */
    public record Container(Map<String, String> properties) {
        public static final Container PLAIN = new Container(Map.of());
    }

    /**
     * A warehouse.
     *
     * @param properties what was declared, such as WAREHOUSE_SIZE, for SHOW to repeat
     * @param cluster absent for the embedded engine
     */
    public record Warehouse(Map<String, String> properties, Optional<Cluster> cluster) {}

    /**
     * An external volume.
     *
     * @param locations at least one
     */
    public record ExternalVolume(List<NamedLocation> locations, boolean allowWrites) {
        /** Returns the location that tables use. */
        public StorageLocation active() {
            return locations.get(0).location();
        }
    }

    /** One of a volume's STORAGE_LOCATIONS. */
    public record NamedLocation(String name, StorageLocation location) {}

    /**
     * A view. Its query is bound anew at each use, in the view's own schema.
     *
     * @param query the text of the query
     * @param columns the names and types that it had when the view was created
     * @param text the whole CREATE statement
     */
    public record View(String query, List<Field> columns, String text, boolean secure) {}

    /**
     * A table that DML writes. Its columns and rows are in the Iceberg table that it owns.
     *
     * @param iceberg whether it was declared with the word ICEBERG
     */
    public record Table(boolean iceberg) {}
}
