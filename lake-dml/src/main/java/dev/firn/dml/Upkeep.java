package dev.firn.dml;

import java.util.List;

/**
 * Keeps tables fast and storage small. It never changes a table's rows, and is safe beside readers and writers.
 *
 * <pre>{@code
 * session.upkeep().run();
 * session.upkeep().tables("orders").steps(Step.COMPACT).dryRun().run();
 * }</pre>
 *
 * <p>It is immutable. This interface is for calling, not for implementing: it will gain methods.
 */
public interface Upkeep {
    /** The parts of upkeep, in the order in which they run. */
    enum Step {
        /**
         * Drops the temporary tables of sessions whose process has died, and the scratch tables that statements on a
         * cluster have left. It runs only if no table is named.
         */
        DROP_ABANDONED,
        /** Merges small files, and rewrites files without their deleted rows. */
        COMPACT,
        /** Sorts together the files whose ranges of the clustering key overlap. */
        RECLUSTER,
        /** Merges small manifests. */
        REWRITE_MANIFESTS,
        /** Takes from a table's metadata the snapshots that nothing needs. It deletes no file. */
        EXPIRE_SNAPSHOTS,
        /** Deletes the files that an earlier run, a day ago or more, found that nothing needs, and notes the next. */
        REMOVE_ORPHAN_FILES
    }

    /** Limits upkeep to some tables, of any kind, whose names are read as SQL reads them. By default it takes all. */
    Upkeep tables(String... names);

    /**
     * Runs these steps alone, and each in full. By default every step runs as far as it is worth its cost, and as the
     * table's settings allow.
     */
    Upkeep steps(Step... steps);

    /** Only reports what would be done. */
    Upkeep dryRun();

    /**
     * Does the work, and commits each part by itself. A part that fails does not stop the others: see {@link
     * UpkeepResult#failure}.
     *
     * @return a result for each step of each named table; if none is named, for each that had something to do or say
     */
    List<UpkeepResult> run();
}
