package dev.firn.dml.spi;

import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.internal.upkeep.ReplaceFiles;
import dev.firn.dml.internal.upkeep.TableUpkeep;
import dev.firn.dml.internal.upkeep.UpkeepRequest;
import dev.firn.dml.internal.upkeep.UpkeepRun;
import dev.firn.dml.spi.table.StorageProperties;
import dev.firn.statement.spi.StatementContext;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The upkeep that a frequent writer does itself, so that its table stays fast whether or not a scheduler runs. Its cost
 * follows what was written lately, and not the size of the table.
 */
public final class InlineUpkeep {
    private static final Logger LOG = LoggerFactory.getLogger(InlineUpkeep.class);
    private static final int COMMITS_PER_COMPACTION = 8;
    private static final int COMMITS_PER_EXPIRY = 32;

    private InlineUpkeep() {}

    /** Compacts the table and expires its snapshots if that is due after the commit that gave it this state. It makes commits
     * of its own, outside the context's transaction. It never throws: a failed step is left for the next time. */
    public static void after(IcebergTable table, StatementContext context) {
        long commits = table.metadata().lastSequenceNumber();
        if (commits % COMMITS_PER_COMPACTION != 0
                || (table.origin().isPresent() && !StorageProperties.asksForCompaction(table.metadata()))) {
            return;
        }
        try {
            new TableUpkeep(new UpkeepRun(context, UpkeepRequest.ROUTINE, Lease.NONE), table.owner())
                    .runInline(commits % COMMITS_PER_EXPIRY == 0).stream()
                            .flatMap(counts -> counts.result().failure().stream())
                            .forEach(failure -> log(table, failure));
        } catch (RuntimeException e) {
            log(table, e);
        }
    }

    /** Tells whether a snapshot is the current one, or is followed only by Firn's own rewrites, which keep hidden columns. */
    public static boolean isUntouchedSince(IcebergTable table, long snapshotId) {
        Snapshot at = table.metadata().currentSnapshot();
        while (at != null && at.snapshotId() != snapshotId && isUpkeep(at) && at.parentId() != null) {
            if (at.parentId() == snapshotId) {
                // It may have expired since.
                return true;
            }
            at = table.metadata().snapshot(at.parentId());
        }
        return at != null && at.snapshotId() == snapshotId;
    }

    private static boolean isUpkeep(Snapshot snapshot) {
        return DataOperations.REPLACE.equals(snapshot.operation())
                && (snapshot.summary().containsKey(ReplaceFiles.OWN)
                        || !snapshot.summary().containsKey(SnapshotSummary.ADDED_FILES_PROP));
    }

    private static void log(IcebergTable table, RuntimeException failure) {
        LOG.debug("The upkeep of {} failed", table.name(), failure);
    }
}
