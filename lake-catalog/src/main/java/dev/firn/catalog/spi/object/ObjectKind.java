package dev.firn.catalog.spi.object;

import java.util.Locale;

/**
 * A kind of named object. The module that owns a feature declares its kinds as constants.
 *
 * <p>A definition is a record that is stored as JSON. Components may be added to it, as Optionals, collections or
 * primitives, which read as empty or zero from older objects; they may never be renamed.
 *
 * @param label as SQL spells it, such as {@code FILE FORMAT}; it is stored, so it never changes
 * @param nameSpace kinds that share one cannot have the same name in the same parent
 */
public record ObjectKind<T>(String label, Level level, String nameSpace, Class<T> definition) {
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

    /** Returns a kind with a name space of its own. */
    public static <T> ObjectKind<T> of(String label, Level level, Class<T> definition) {
        return new ObjectKind<>(label, level, label, definition);
    }

    /** Returns a kind that lives in a schema, and shares the names of tables and views. */
    public static <T> ObjectKind<T> relation(String label, Class<T> definition) {
        return new ObjectKind<>(label, Level.SCHEMA, RELATIONS, definition);
    }

    /** Returns the label as it starts a sentence: "File format". */
    public String title() {
        return title(label);
    }

    static String title(String label) {
        return label.charAt(0) + label.substring(1).toLowerCase(Locale.ROOT);
    }
}
