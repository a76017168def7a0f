package dev.firn.catalog.spi.object;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A kind of named object. The module that owns a feature declares its kinds as constants, and the catalog is given them
 * when it opens.
 *
 * <pre>
 * ObjectKind.relation("DYNAMIC TABLE", Definition.class).granting(SELECT, MONITOR, OPERATE).with(Flag.STORED_ROWS)
 * </pre>
 *
 * <p>A definition is a record that is stored as JSON. Components may be added to it, as Optionals, collections or
 * primitives, which read as empty or zero from older objects; they may never be renamed.
 *
 * @param label as SQL spells it, such as {@code FILE FORMAT}; it is stored, so it never changes
 * @param nameSpace kinds that share one cannot have the same name in the same parent
 * @param rules what can be granted on such objects, and what else the catalog must know of them
 */
public record ObjectKind<T>(String label, Level level, String nameSpace, Class<T> definition, Rules rules) {
    /** The name space of everything that a query can read: tables of every kind, and views. */
    public static final String RELATIONS = "TABLE";

    /** Where the objects of a kind live. */
    public enum Level {
        ACCOUNT(1),
        DATABASE(2),
        SCHEMA(3);

        private final int nameParts;

        Level(int nameParts) {
            this.nameParts = nameParts;
        }

        /** Returns how many parts the full name of such an object has. */
        public int nameParts() {
            return nameParts;
        }
    }

    /** What lower modules must know of a kind, so that they need not know its label. */
    public enum Flag {
        /**
         * Its rows are those of the Iceberg table that it owns. Such an object is served to other engines, is published by
         * CATALOG_SYNC, and may be created in a catalog-linked database.
         */
        STORED_ROWS,
        /** A query opens it with the reader's privileges. Other relations are opened with their owner's. */
        READ_AS_CALLER,
        /** Creating a temporary one takes no CREATE privilege. */
        FREE_IF_TEMPORARY,
        /** It leads to a catalog, a queue or files that a copy of the lakehouse must leave to the original. */
        SHARED_WITH_COPIES
    }

    /**
     * The privileges and flags of a kind.
     *
     * @param sqlName what GRANT calls the kind: its label, unless it is a {@linkplain #variant variant}
     * @param privileges what can be granted on an object, apart from OWNERSHIP and the CREATE privileges of a container
     * @param rank its place in lists of kinds and of CREATE privileges; kinds of equal rank are sorted by name
     */
    public record Rules(String sqlName, List<Privilege> privileges, Set<Flag> flags, int rank) {}

    /** Makes a kind with no privilege but OWNERSHIP, and no flag. */
    public ObjectKind(String label, Level level, String nameSpace, Class<T> definition) {
        this(label, level, nameSpace, definition, new Rules(label, List.of(), Set.of(), Integer.MAX_VALUE));
    }

    /** Returns a kind with a name space of its own. */
    public static <T> ObjectKind<T> of(String label, Level level, Class<T> definition) {
        return new ObjectKind<>(label, level, label, definition);
    }

    /** Returns a kind that lives in a schema, and shares the names of tables and views. */
    public static <T> ObjectKind<T> relation(String label, Class<T> definition) {
        return new ObjectKind<>(label, Level.SCHEMA, RELATIONS, definition);
    }

    /** Returns a kind of integration, whose label ends in INTEGRATION. It lives in the account, and has USAGE. */
    public static <T> ObjectKind<T> integration(String label, Class<T> definition) {
        return of(label, Level.ACCOUNT, definition).granting(Privilege.USAGE).with(Flag.SHARED_WITH_COPIES);
    }

    /** Returns this kind with the privileges that can be granted on its objects, in the order in which messages list them. */
    public ObjectKind<T> granting(Privilege... privileges) {
        return with(new Rules(sqlName(), List.of(privileges), rules.flags(), rules.rank()));
    }

    /** Returns this kind with more flags. */
    public ObjectKind<T> with(Flag... more) {
        Set<Flag> flags =
                Stream.concat(rules.flags().stream(), Stream.of(more)).collect(Collectors.toUnmodifiableSet());
        return with(new Rules(sqlName(), rules.privileges(), flags, rules.rank()));
    }

    /** Returns this kind with a place among the kinds of its level. A kind without one is listed last. */
    public ObjectKind<T> listedAt(int rank) {
        return with(new Rules(sqlName(), rules.privileges(), rules.flags(), rank));
    }

    /** Returns a kind whose objects are stored and found as this kind's are, but which GRANT and CREATE call by another name. */
    ObjectKind<T> variant(String sqlName) {
        return with(new Rules(sqlName, rules.privileges(), rules.flags(), rules.rank()));
    }

    private ObjectKind<T> with(Rules other) {
        return new ObjectKind<>(label, level, nameSpace, definition, other);
    }

    /** Returns this kind for finding and listing objects without reading their definitions, which may need a key. */
    public ObjectKind<Object> opaque() {
        return new ObjectKind<>(label, level, nameSpace, Object.class, rules);
    }

    public boolean has(Flag flag) {
        return rules.flags().contains(flag);
    }

    /** Returns what GRANT calls the kind: "ICEBERG TABLE". */
    String sqlName() {
        return rules.sqlName();
    }

    /** Returns the name under which SHOW GRANTS lists the kind, and future grants store it: "ICEBERG_TABLE". */
    public String grantName() {
        return sqlName().replace(' ', '_');
    }

    public boolean isIntegration() {
        return label.endsWith(" INTEGRATION");
    }

    /** Returns the privilege on a container that creating an object in it takes. All integrations share one. */
    public Privilege creation() {
        return new Privilege("CREATE_" + (isIntegration() ? "INTEGRATION" : grantName()));
    }

    /** Returns the label as it starts a sentence: "File format". */
    public String title() {
        return title(label);
    }

    static String title(String label) {
        return label.charAt(0) + label.substring(1).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return sqlName();
    }
}
