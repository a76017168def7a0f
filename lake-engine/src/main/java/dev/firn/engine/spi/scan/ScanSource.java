package dev.firn.engine.spi.scan;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import java.util.Optional;
import java.util.OptionalLong;

/** A relation whose files are found only when a plan runs: a table at one version, or a part of its changes. */
public interface ScanSource extends Relation {
    /**
     * Finds the files that a scan needs, makes them local for as long as the workspace lives, and says how to read
     * them. In the scan's pruning conditions, whatever reads no column is already a constant.
     *
     * @return a plan with the scan's columns, by position, over relations that the warehouse reads itself or over
     *     further sources
     */
    Plan read(Plan.Scan scan, Workspace workspace);

    /**
     * As {@link #read}, for a cluster: no file is fetched, and the plan is over files that the cluster reads from the
     * volume, or over further sources. Returns nothing if only the embedded warehouse can read these columns.
     */
    default Optional<Plan> share(Plan.Scan scan, Workspace workspace) {
        return Optional.empty();
    }

    /** Tells whether this is all of a table, and not a change to one or a listing. */
    default boolean isTable() {
        return false;
    }

    /** Returns the source without any columns that are computed as it is read. */
    default ScanSource stored() {
        return this;
    }

    /** Estimates the number of rows from metadata. Returns nothing if the source cannot tell. */
    default OptionalLong estimatedRows() {
        return OptionalLong.empty();
    }

    /** Describes a scan from metadata, for estimates of its cost. Returns nothing if the source cannot tell. */
    default Optional<ScanStatistics> statistics(Plan.Scan scan) {
        return Optional.empty();
    }

    /** Says which files {@link #read} would open, without opening them; nothing if the source cannot tell. */
    default Optional<FileCounts> countFiles(Plan.Scan scan, Workspace workspace) {
        return Optional.empty();
    }
}
