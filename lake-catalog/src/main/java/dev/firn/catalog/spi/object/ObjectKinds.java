package dev.firn.catalog.spi.object;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.catalog.spi.object.ObjectKind.Flag;
import dev.firn.catalog.spi.object.ObjectKind.Level;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of object that an open lakehouse knows. Only ACCOUNTADMIN may create an object of any other kind. */
public final class ObjectKinds {
    private static final List<Privilege> GLOBAL_PRIVILEGES = List.of(
            Privilege.MANAGE_GRANTS,
            Privilege.EXECUTE_TASK,
            Privilege.EXECUTE_MANAGED_TASK,
            Privilege.MONITOR_EXECUTION,
            Privilege.USE_LOCAL_FILES,
            Privilege.USE_PROCESS_CREDENTIALS);

    private final Map<String, ObjectKind<?>> bySqlName = new LinkedHashMap<>();
    private final List<Privilege> accountPrivileges;

    /** Takes the kinds in any order. A kind may be given twice, but two kinds may not share a name. */
    public ObjectKinds(Collection<ObjectKind<?>> kinds) {
        kinds.stream()
                .distinct()
                .sorted(Comparator.<ObjectKind<?>>comparingInt(
                                kind -> kind.rules().rank())
                        .thenComparing(ObjectKind::sqlName))
                .forEach(kind -> {
                    if (bySqlName.put(kind.sqlName(), kind) != null) {
                        throw new IllegalStateException("Two kinds of object are named " + kind);
                    }
                });
        this.accountPrivileges = Stream.concat(creating(Level.ACCOUNT), GLOBAL_PRIVILEGES.stream())
                .toList();
    }

    /** Returns every kind, by rank. */
    public List<ObjectKind<?>> all() {
        return List.copyOf(bySqlName.values());
    }

    /** Returns the kind that a statement names with these words. A kind with stored rows may have ICEBERG before TABLE. */
    public Optional<ObjectKind<?>> named(String words) {
        return exactly(words)
                .or(() -> exactly(words.replace("ICEBERG TABLE", "TABLE")).filter(kind -> kind.has(Flag.STORED_ROWS)));
    }

    /** Returns the kind of an object, which is {@link Kinds#ICEBERG_TABLE} for a table that was declared so. */
    public Optional<ObjectKind<?>> of(CatalogObject<?> object) {
        boolean iceberg = object.definition() instanceof JsonNode stored
                ? stored.path("iceberg").asBoolean()
                : object.definition() instanceof Kinds.Table table && table.iceberg();
        return iceberg && object.is(Kinds.TABLE) ? Optional.of(Kinds.ICEBERG_TABLE) : exactly(object.kind());
    }

    private Optional<ObjectKind<?>> exactly(String sqlName) {
        return Optional.ofNullable(bySqlName.get(sqlName));
    }

    /** Tells whether an object's kind has a flag. */
    public boolean has(CatalogObject<?> object, Flag flag) {
        return exactly(object.kind()).filter(kind -> kind.has(flag)).isPresent();
    }

    /** Returns all that can be granted on an object of a kind, apart from OWNERSHIP. */
    public List<Privilege> privilegesOn(ObjectKind<?> kind) {
        Stream<Privilege> inside = kind.label().equals(Kinds.DATABASE.label())
                ? creating(Level.DATABASE)
                : kind.label().equals(Kinds.SCHEMA.label()) ? creating(Level.SCHEMA) : Stream.empty();
        return Stream.concat(kind.rules().privileges().stream(), inside).toList();
    }

    /** Returns all that can be granted on the account. */
    public List<Privilege> accountPrivileges() {
        return accountPrivileges;
    }

    private Stream<Privilege> creating(Level level) {
        return bySqlName.values().stream()
                .filter(kind -> kind.level() == level)
                .map(ObjectKind::creation)
                .distinct();
    }
}
