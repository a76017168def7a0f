package dev.firn.catalog.spi.metastore;

/** Something that must be true of a {@link Metastore} for a commit to apply. */
public sealed interface Condition {
    boolean holdsIn(Metastore.View view);

    /** Tells whether a change to a key could break this. */
    default boolean covers(String changed) {
        if (this instanceof NothingNewer range) {
            return changed.startsWith(range.prefix());
        }
        return changed.equals(this instanceof AtVersion at ? at.key() : ((Present) this).key());
    }

    /** The key is at this version. Version 0 means that it is absent. */
    record AtVersion(String key, long version) implements Condition {
        /** Returns the condition that a key stays as a view shows it. */
        public static AtVersion asIn(Metastore.View view, String key) {
            return new AtVersion(
                    key, view.get(key).map(Metastore.Entry::version).orElse(0L));
        }

        @Override
        public boolean holdsIn(Metastore.View view) {
            return equals(asIn(view, key));
        }
    }

    /** The key is present, at any version. */
    record Present(String key) implements Condition {
        @Override
        public boolean holdsIn(Metastore.View view) {
            return view.get(key).isPresent();
        }
    }

    /** No present key with this prefix was written after this version. */
    record NothingNewer(String prefix, long version) implements Condition {
        @Override
        public boolean holdsIn(Metastore.View view) {
            return view.scan(prefix).stream().allMatch(entry -> entry.version() <= version);
        }
    }
}
