package dev.firn.catalog.spi.ancestry;

import dev.firn.catalog.spi.table.Timelines;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's writes its current snapshot descends from: all but those that a rollback took back. It goes by
 * Iceberg's sequence numbers, so it holds for expired snapshots too, and whichever engine rolled the table back.
 */
public final class Ancestry {
    private final TableMetadata metadata;
    private final NavigableMap<Long, Long> forks;
    private final Map<Long, Long> moves;

    /** Names a write by the snapshot that it staged, or else by the one that it found. */
    public record Mark(long snapshot, long sequence) {
        /** Stands for a write that every snapshot descends from. */
        public static final Mark FIRST = new Mark(Timelines.EMPTY, 0);

        public static Mark of(@Nullable Snapshot snapshot) {
            return snapshot == null ? FIRST : new Mark(snapshot.snapshotId(), snapshot.sequenceNumber());
        }
    }

    /**
     * Takes the exceptions to the rule that each snapshot is the child of the one numbered before it.
     *
     * @param forks the sequence number of a snapshot's parent, by its own
     * @param moves the sequence number that a staged snapshot got in the end, by its id
     */
    Ancestry(TableMetadata metadata, NavigableMap<Long, Long> forks, Map<Long, Long> moves) {
        this.metadata = metadata;
        this.forks = forks;
        this.moves = moves;
    }

    /** Tells whether it is certain that no write has been taken back. */
    public boolean isWhole() {
        return metadata.formatVersion() > 1
                && forks.isEmpty()
                && Mark.of(metadata.currentSnapshot()).sequence() == metadata.lastSequenceNumber();
    }

    /** Tells whether a write is in effect. */
    public boolean holds(Mark write) {
        return holds(write, metadata.currentSnapshot());
    }

    /** Tells whether a write is in effect, and no snapshot is left that a rollback could take it back with. */
    boolean isSettled(Mark write) {
        return holds(write) && metadata.snapshots().stream().allMatch(snapshot -> holds(write, snapshot));
    }

    private boolean holds(Mark write, @Nullable Snapshot in) {
        if (metadata.formatVersion() == 1) {
            // It has no sequence numbers.
            return metadata.snapshot(write.snapshot()) == null
                    || (in != null && SnapshotUtil.isAncestorOf(in.snapshotId(), write.snapshot(), metadata::snapshot));
        }
        long sequence = moves.getOrDefault(write.snapshot(), write.sequence());
        for (long at = Mark.of(in).sequence(); sequence <= at; ) {
            Map.Entry<Long, Long> fork = forks.floorEntry(at);
            if (fork == null || sequence >= fork.getKey()) {
                return true;
            }
            at = fork.getValue();
        }
        return false;
    }
}
