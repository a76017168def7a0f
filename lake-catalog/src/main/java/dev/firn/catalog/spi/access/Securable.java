package dev.firn.catalog.spi.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKind.Level;
import dev.firn.catalog.spi.object.Privilege;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The types of object that privileges are granted on. A kind that is not here can be created by ACCOUNTADMIN alone. */
public enum Securable {
    DATABASE(Level.ACCOUNT, "USAGE MONITOR MODIFY"),
    WAREHOUSE(Level.ACCOUNT, "USAGE MONITOR MODIFY OPERATE"),
    EXTERNAL_VOLUME(Level.ACCOUNT, "USAGE"),
    CATALOG_INTEGRATION(Level.ACCOUNT, "USAGE"),
    STORAGE_INTEGRATION(Level.ACCOUNT, "USAGE"),
    NOTIFICATION_INTEGRATION(Level.ACCOUNT, "USAGE"),
    ROLE(Level.ACCOUNT, ""),
    USER(Level.ACCOUNT, "MONITOR"),
    SCHEMA(Level.DATABASE, "USAGE MONITOR MODIFY"),
    TABLE(Level.SCHEMA, "SELECT INSERT UPDATE DELETE TRUNCATE EVOLVE_SCHEMA REFERENCES"),
    ICEBERG_TABLE(Level.SCHEMA, "SELECT INSERT UPDATE DELETE TRUNCATE EVOLVE_SCHEMA REFERENCES"),
    DYNAMIC_TABLE(Level.SCHEMA, "SELECT MONITOR OPERATE"),
    EXTERNAL_TABLE(Level.SCHEMA, "SELECT REFERENCES"),
    VIEW(Level.SCHEMA, "SELECT REFERENCES"),
    MATERIALIZED_VIEW(Level.SCHEMA, "SELECT REFERENCES"),
    STREAM(Level.SCHEMA, "SELECT"),
    TASK(Level.SCHEMA, "MONITOR OPERATE"),
    PIPE(Level.SCHEMA, "MONITOR OPERATE"),
    STAGE(Level.SCHEMA, "USAGE READ WRITE"),
    FILE_FORMAT(Level.SCHEMA, "USAGE"),
    FUNCTION(Level.SCHEMA, "USAGE");

    private final Level level;
    private final String privileges;

    Securable(Level level, String privileges) {
        this.level = level;
        this.privileges = privileges;
    }

    /** Returns the type that a statement names with these words. */
    public static Optional<Securable> named(String words) {
        String plain = words.replace("DYNAMIC ICEBERG", "DYNAMIC");
        return Stream.of(values()).filter(type -> type.toString().equals(plain)).findFirst();
    }

    public static Optional<Securable> of(CatalogObject<?> object) {
        boolean iceberg = object.definition() instanceof JsonNode stored
                ? stored.path("iceberg").asBoolean()
                : object.definition() instanceof Kinds.Table table && table.iceberg();
        return iceberg && object.is(Kinds.TABLE) ? Optional.of(ICEBERG_TABLE) : named(object.kind());
    }

    /** Returns a kind by which to look such objects up, without reading their definitions. */
    public ObjectKind<Object> kind() {
        String label = this == ICEBERG_TABLE ? TABLE.toString() : toString();
        return privileges.startsWith("SELECT")
                ? ObjectKind.relation(label, Object.class)
                : ObjectKind.of(label, level, Object.class);
    }

    /** Returns what creating one takes, on its container. */
    public Privilege creation() {
        return name().endsWith("INTEGRATION") ? Privilege.CREATE_INTEGRATION : Privilege.valueOf("CREATE_" + name());
    }

    /** Returns all that can be granted on one, but for OWNERSHIP. */
    public List<Privilege> privileges() {
        Stream<Privilege> own =
                Stream.of(privileges.split(" ")).filter(name -> !name.isEmpty()).map(Privilege::valueOf);
        Stream<Privilege> inside =
                this == DATABASE ? creating(Level.DATABASE) : this == SCHEMA ? creating(Level.SCHEMA) : Stream.empty();
        return Stream.concat(own, inside).toList();
    }

    public static List<Privilege> accountPrivileges() {
        return Stream.concat(
                        creating(Level.ACCOUNT),
                        Stream.of(
                                Privilege.MANAGE_GRANTS,
                                Privilege.EXECUTE_TASK,
                                Privilege.EXECUTE_MANAGED_TASK,
                                Privilege.MONITOR_EXECUTION,
                                Privilege.USE_LOCAL_FILES,
                                Privilege.USE_PROCESS_CREDENTIALS))
                .toList();
    }

    private static Stream<Privilege> creating(Level level) {
        return Stream.of(values())
                .filter(type -> type.level == level)
                .map(Securable::creation)
                .distinct();
    }

    /** Returns it as SQL spells it. */
    @Override
    public String toString() {
        return name().replace('_', ' ');
    }
}
