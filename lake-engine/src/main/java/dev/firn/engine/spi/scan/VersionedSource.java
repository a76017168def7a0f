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

    /** As {@link #identity}, for a scan that reads no field: what decides which rows there are, if the version does not. */
    default Optional<String> rowCountIdentity() {
        return Optional.empty();
    }

    /** Returns the table at an earlier version, with today's fields; nothing when that version is gone. */
    Optional<Relation> at(long version);

    /**
     * Compares an earlier version with this one, without reading a data file. Returns nothing if that version is gone,
     * or cannot be compared.
     */
    Optional<Changes> changesSince(long version, Workspace workspace);

    /** Tells whether rows that are removed may be gone for good, as those of an external table's files are. */
    default boolean mayLoseFiles() {
        return false;
    }

    /** Says what is known where {@link #changesSince} has no answer because the removed rows cannot be read. */
    default Optional<LostFiles> lostSince(long version, Workspace workspace) {
        return Optional.empty();
    }

    /** As {@link #changesSince}, with the rows that were inserted as the added ones, and none removed. */
    Optional<Changes> insertionsSince(long version);

    /**
     * The rows that were added and removed, with the source's fields: {@code new = old + added - removed}, where {@code
     * removed} is part of the old rows and {@code added} of the new. A row that only moved to another file may be in
     * both.
     *
     * @param added absent if metadata shows that no row was added
     * @param removed absent if metadata shows that no row was removed
     */
    record Changes(Optional<Relation> added, Optional<Relation> removed) {
        public static final Changes NONE = new Changes(Optional.empty(), Optional.empty());
    }
}
