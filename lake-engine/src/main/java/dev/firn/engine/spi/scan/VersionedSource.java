package dev.firn.engine.spi.scan;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Relation;
import java.util.Optional;

/** A table at one version, which can say how it differs from an earlier one. Versions are opaque, and not ordered. */
public interface VersionedSource extends ScanSource {
    /** The version of a table that has never been written. */
    long EMPTY = -1;

    @Override
    default boolean isTable() {
        return true;
    }

    /** Returns the id of the catalog object. A table that replaces this one has another. */
    String objectId();

    /** Returns the version that this source reads: a snapshot id, or {@link #EMPTY}. */
    long version();

    /** Returns text that changes whenever a field starts to mean something else: its field id, say, or its formula. */
    String identity(int ordinal);

    /** Returns the table at an earlier version, with today's fields; nothing when that version is gone. */
    Optional<Relation> at(long version);

    /** Compares an earlier version with this one without reading a data file; nothing when it cannot be done. */
    Optional<Changes> changesSince(long version, Workspace workspace);

    /** As {@link #changesSince}, with the rows that were inserted as the added ones, and none removed. */
    Optional<Changes> insertionsSince(long version);

    /**
     * Rows that came and went, with the source's fields: {@code new = old + added - removed}, where {@code removed} is
     * part of the old rows and {@code added} of the new. A row that only moved may be in both.
     *
     * @param added absent when metadata shows that there are none
     * @param removed likewise
     */
    record Changes(Optional<Relation> added, Optional<Relation> removed) {
        public static final Changes NONE = new Changes(Optional.empty(), Optional.empty());
    }
}
