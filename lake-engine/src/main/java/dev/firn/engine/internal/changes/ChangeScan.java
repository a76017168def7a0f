package dev.firn.engine.internal.changes;

import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.scan.VersionedSource.Changes;
import dev.firn.sql.spi.plan.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * Finds the rows that were added and removed between two snapshots, by comparing the snapshots as sets of data files
 * with their deletes. Iceberg's own changelog scan refuses tables with delete files.
 *
 * <p>A compaction changes no row, so its new files count as if they had been there before, and the files that it replaced
 * as if they were still there. So each file is compared once, as it first was and as it last was.
 */
public final class ChangeScan {
    private final TableShape shape;
    private final long from;
    private final long to;
    private final Map<String, Seen> first = new LinkedHashMap<>();
    private final Map<String, Seen> last = new LinkedHashMap<>();

    /** A data file with its deletes in one snapshot. */
    private record Seen(FileSlice slice, long version) {}

    private ChangeScan(TableShape shape, long from, long to) {
        this.shape = shape;
        this.from = from;
        this.to = to;
    }

    /** Returns the changes from one snapshot to another. Both must exist. */
    public static Changes between(TableShape shape, long from, long to) {
        return new ChangeScan(shape, from, to).changes();
    }

    private Changes changes() {
        Optional<List<Snapshot>> history = history();
        if (history.filter(all -> all.stream().allMatch(ChangeScan::isCompaction))
                .isPresent()) {
            return Changes.NONE;
        }
        FileDifference files = FileDifference.of(shape.table(), from, to, history.isPresent());
        files.before().forEach((location, slice) -> first.put(location, new Seen(slice, from)));
        files.after().forEach((location, slice) -> last.put(location, new Seen(slice, to)));
        history.orElse(List.of()).stream().filter(ChangeScan::isCompaction).forEach(this::undo);
        return compare(history.isPresent());
    }

    /** Returns the snapshots after the first, oldest first; nothing if some have expired, or the history branches. */
    private Optional<List<Snapshot>> history() {
        List<Snapshot> history = new ArrayList<>();
        for (long at = to; at != from; ) {
            Snapshot snapshot = shape.table().metadata().snapshot(at);
            if (snapshot == null || snapshot.parentId() == null) {
                return Optional.empty();
            }
            history.add(snapshot);
            at = snapshot.parentId();
        }
        Collections.reverse(history);
        return Optional.of(history);
    }

    private static boolean isCompaction(Snapshot snapshot) {
        return DataOperations.REPLACE.equals(snapshot.operation());
    }

    /** Takes back a compaction that moved rows of the first snapshot. One that merged only newer files saves reading them. */
    private void undo(Snapshot compaction) {
        if (last.keySet().containsAll(first.keySet())) {
            return;
        }
        long parent = compaction.parentId();
        FileDifference files = FileDifference.of(shape.table(), parent, compaction.snapshotId(), true);
        List<FileSlice> replaced = onlyIn(files.before(), files.after());
        List<FileSlice> written = onlyIn(files.after(), files.before());
        // A location can come back, when a file is added again.
        if (replaced.stream().anyMatch(slice -> first.containsKey(slice.location()))
                && replaced.stream().noneMatch(slice -> last.containsKey(slice.location()))
                && written.stream().noneMatch(slice -> first.containsKey(slice.location()))) {
            replaced.forEach(slice -> last.put(slice.location(), new Seen(slice, parent)));
            written.forEach(slice -> first.put(slice.location(), new Seen(slice, compaction.snapshotId())));
        }
    }

    private Changes compare(boolean forwards) {
        Side added = new Side(to);
        Side removed = new Side(from);
        last.forEach((location, now) -> {
            Seen old = first.remove(location);
            if (old == null) {
                added.add(now, now, List.of());
                return;
            }
            List<DeleteFile> come = onlyIn(now.slice().without(), old.slice().without());
            List<DeleteFile> gone = onlyIn(old.slice().without(), now.slice().without());
            if (!come.isEmpty()) {
                removed.add(old, now, come);
            }
            if (!gone.isEmpty() && !(forwards && supersedes(come, gone))) {
                added.add(now, old, gone);
            }
        });
        first.values().forEach(old -> removed.add(old, old, List.of()));
        return new Changes(added.rows(removed), removed.rows(added));
    }

    /** The slices of the added rows, or of the removed ones, in parts that can each be read at once. */
    private final class Side {
        private final long version;

        /** Slices of files of this side's own snapshot. */
        private final Map<List<Long>, List<FileSlice>> certain = new LinkedHashMap<>();

        /** Slices of files that a compaction read or wrote. A row that came before it and went after it is on both sides. */
        private final Map<List<Long>, List<FileSlice>> moved = new LinkedHashMap<>();

        Side(long version) {
            this.version = version;
        }

        /** Adds the rows of a file; if there are deletes, which it has at another time, only those that they remove. */
        void add(Seen file, Seen other, List<DeleteFile> deletes) {
            FileSlice slice = new FileSlice(file.slice().file(), file.slice().without(), deletes);
            // A delete file that spans data files must not meet the files of another snapshot.
            boolean scoped =
                    Stream.concat(slice.without().stream(), deletes.stream()).allMatch(ContentFileUtil::isFileScoped);
            (file.version() == version ? certain : moved)
                    .computeIfAbsent(
                            scoped ? List.of() : List.of(file.version(), other.version()), unused -> new ArrayList<>())
                    .add(slice);
        }

        Optional<Relation> rows(Side other) {
            return certain.isEmpty() && moved.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new ChangedRows(shape, version, parts(certain), parts(moved), parts(other.moved)));
        }

        private static List<List<FileSlice>> parts(Map<List<Long>, List<FileSlice>> parts) {
            return parts.values().stream()
                    .map(part -> part.stream().sorted(SnapshotFiles.WRITE_ORDER).toList())
                    .toList();
        }
    }

    private static List<FileSlice> onlyIn(Map<String, FileSlice> files, Map<String, FileSlice> others) {
        return files.values().stream()
                .filter(slice -> !others.containsKey(slice.location()))
                .toList();
    }

    private static List<DeleteFile> onlyIn(List<DeleteFile> deletes, List<DeleteFile> others) {
        DeleteFileSet known = DeleteFileSet.of(others);
        return deletes.stream().filter(delete -> !known.contains(delete)).toList();
    }

    /**
     * Tells whether new position deletes replace the old ones, in which case they delete all of the old ones' rows too.
     */
    private static boolean supersedes(List<DeleteFile> come, List<DeleteFile> gone) {
        return gone.stream().noneMatch(EqualityDeletes::is) && !come.stream().allMatch(EqualityDeletes::is);
    }
}
