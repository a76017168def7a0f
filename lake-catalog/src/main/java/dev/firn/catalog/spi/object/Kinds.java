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
    public static final ObjectKind<Container> DATABASE = ObjectKind.of("DATABASE", Level.ACCOUNT, Container.class)
            .granting(Privilege.USAGE, Privilege.MONITOR, Privilege.MODIFY)
            .listedAt(10);
    public static final ObjectKind<Container> SCHEMA = ObjectKind.of("SCHEMA", Level.DATABASE, Container.class)
            .granting(Privilege.USAGE, Privilege.MONITOR, Privilege.MODIFY)
            .listedAt(10);
    public static final ObjectKind<Warehouse> WAREHOUSE = ObjectKind.of("WAREHOUSE", Level.ACCOUNT, Warehouse.class)
            .granting(Privilege.USAGE, Privilege.MONITOR, Privilege.MODIFY, Privilege.OPERATE)
            .listedAt(20);
    public static final ObjectKind<ExternalVolume> EXTERNAL_VOLUME = ObjectKind.of(
                    "EXTERNAL VOLUME", Level.ACCOUNT, ExternalVolume.class)
            .granting(Privilege.USAGE)
            .listedAt(30);
    public static final ObjectKind<View> VIEW = ObjectKind.relation("VIEW", View.class)
            .granting(Privilege.SELECT, Privilege.REFERENCES)
            .with(ObjectKind.Flag.FREE_IF_TEMPORARY)
            .listedAt(50);
    public static final ObjectKind<Table> TABLE = ObjectKind.relation("TABLE", Table.class)
            .granting(
                    Privilege.SELECT,
                    Privilege.INSERT,
                    Privilege.UPDATE,
                    Privilege.DELETE,
                    Privilege.TRUNCATE,
                    Privilege.EVOLVE_SCHEMA,
                    Privilege.REFERENCES)
            .with(ObjectKind.Flag.STORED_ROWS, ObjectKind.Flag.READ_AS_CALLER, ObjectKind.Flag.FREE_IF_TEMPORARY)
            .listedAt(10);

    /** Names the tables that were declared with the word ICEBERG, for privileges alone. They are stored as {@link #TABLE}. */
    public static final ObjectKind<Table> ICEBERG_TABLE =
            TABLE.variant("ICEBERG TABLE").listedAt(20);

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
