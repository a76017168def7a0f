package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.engine.spi.table.FileRewriter;
import java.util.List;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Swaps files for others with the same rows, as a {@code replace} snapshot, which the change scan skips. Of the
 * commits that change rows, it conflicts only with those that deleted from these files since they were read.
 *
 * @param from the snapshot that was read
 */
public record ReplaceFiles(long from, List<FileRewriter.Rewrite> rewrites) implements TableChange {
    /** The summary key of a rewrite by Firn, which keeps a table's hidden columns. Another engine's rewrite may lose them. */
    public static final String OWN = "firn.rewrite";

    @Override
    public void applyTo(Table table) {
        RewriteFiles replace = table.newRewrite().validateFromSnapshot(from);
        for (FileRewriter.Rewrite rewrite : rewrites) {
            rewrite.removedData().forEach(replace::deleteFile);
            rewrite.removedDeletes().forEach(replace::deleteFile);
            rewrite.addedData().forEach(replace::addFile);
        }
        ManifestWorkers.commit(replace.set(OWN, "true"));
    }

    /** Iceberg checks the files themselves when the change is applied. */
    @Override
    public boolean survives(TableMetadata read, TableOperations now) {
        TableMetadata current = now.current();
        return read.currentSchemaId() == current.currentSchemaId()
                && read.formatVersion() == current.formatVersion()
                && current.currentSnapshot() != null
                && SnapshotUtil.isAncestorOf(current.currentSnapshot().snapshotId(), from, current::snapshot);
    }
}
