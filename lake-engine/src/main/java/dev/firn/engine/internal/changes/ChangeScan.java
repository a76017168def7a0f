package dev.firn.engine.internal.changes;

import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.scan.VersionedSource.Changes;
import dev.firn.sql.spi.plan.Relation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * Finds the rows that were added and removed between two snapshots, by comparing the snapshots as sets of data files
 * with their deletes. Iceberg's own changelog scan refuses tables with delete files.
 */
public final class ChangeScan {
    private final TableShape shape;
    private final TableMetadata metadata;
    private final FileIO io;

    /** Two snapshots to compare. The span runs forwards if the first is an ancestor of the second. */
    private record Span(long from, long to, boolean forwards) {}

    private record Difference(List<FileSlice> added, List<FileSlice> removed) {}

    public ChangeScan(TableShape shape) {
        this.shape = shape;
        this.metadata = shape.table().metadata();
        this.io = shape.table().io();
    }

    /** Returns the changes from one snapshot to another. Both must exist. */
    public Changes between(long from, long to) {
        List<List<FileSlice>> added = new ArrayList<>();
        List<List<FileSlice>> removed = new ArrayList<>();
        boolean mayOverlap = false;
        for (Span span : spans(from, to)) {
            Difference difference = compare(span);

            if (!difference.removed().isEmpty()) {
                mayOverlap |= !added.isEmpty();
                removed.add(difference.removed());
            }
            if (!difference.added().isEmpty()) {
                added.add(difference.added());
            }
        }
        // A row added before a compaction and removed after it is in neither snapshot, so it must be in neither result.
        return new Changes(
                rows(to, added, mayOverlap ? removed : List.of()), rows(from, removed, mayOverlap ? added : List.of()));
    }

    private Optional<Relation> rows(long version, List<List<FileSlice>> parts, List<List<FileSlice>> less) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(new ChangedRows(shape, version, parts, less));
    }

    /**
     * Cuts the history between two snapshots at its compactions, which change no row, and returns the spans between
     * them, oldest first. If that history has expired or branches, the result is a single span.
     */
    private List<Span> spans(long from, long to) {
        if (from == VersionedSource.EMPTY) {
            return List.of(new Span(from, to, true));
        }
        List<Span> spans = new ArrayList<>();
        long end = to;
        for (long at = to; at != from; ) {
            Snapshot snapshot = metadata.snapshot(at);
            if (snapshot == null || snapshot.parentId() == null) {
                return List.of(new Span(from, to, false));
            }
            if (DataOperations.REPLACE.equals(snapshot.operation())) {
                spans.add(new Span(at, end, true));
                end = snapshot.parentId();
            }
            at = snapshot.parentId();
        }
        spans.add(new Span(from, end, true));
        spans.removeIf(span -> span.from() == span.to());
        Collections.reverse(spans);
        return spans;
    }

    private Difference compare(Span span) {
        if (span.forwards() && span.from() != VersionedSource.EMPTY) {
            Optional<List<FileSlice>> appended = appended(metadata.snapshot(span.from()), metadata.snapshot(span.to()));
            if (appended.isPresent()) {
                return new Difference(appended.get(), List.of());
            }
        }
        Map<String, FileSlice> before = new LinkedHashMap<>();
        files(span.from()).forEach(file -> before.put(file.location(), file));
        List<FileSlice> added = new ArrayList<>();
        List<FileSlice> removed = new ArrayList<>();
        for (FileSlice now : files(span.to())) {
            FileSlice old = before.remove(now.location());
            if (old == null) {
                added.add(now);
                continue;
            }
            List<DeleteFile> come = onlyIn(now.without(), old.without());
            List<DeleteFile> gone = onlyIn(old.without(), now.without());
            if (!come.isEmpty()) {
                removed.add(new FileSlice(now.file(), old.without(), come));
            }
            if (!gone.isEmpty() && !(span.forwards() && supersedes(come, gone))) {
                added.add(new FileSlice(now.file(), now.without(), gone));
            }
        }
        removed.addAll(before.values());
        return new Difference(added, removed);
    }

    private List<FileSlice> files(long version) {
        return SnapshotFiles.plan(shape.table(), version, Expressions.alwaysTrue(), true);
    }

    /**
     * Handles the usual case, in which files were only added: it finds them without reading the manifests that both
     * snapshots share. Returns nothing in any other case.
     */
    private Optional<List<FileSlice>> appended(Snapshot from, Snapshot to) {
        try {
            if (!paths(from.deleteManifests(io)).equals(paths(to.deleteManifests(io)))) {
                return Optional.empty();
            }
            Map<String, FileSlice> gone = filesOnlyIn(from, to);
            Map<String, FileSlice> come = filesOnlyIn(to, from);
            if (!come.keySet().containsAll(gone.keySet())) {
                return Optional.empty();
            }
            // Every delete file is older than the added data files, so none applies to them.
            come.keySet().removeAll(gone.keySet());
            return Optional.of(
                    come.values().stream().sorted(SnapshotFiles.WRITE_ORDER).toList());
        } catch (IOException | UncheckedIOException e) {
            throw SnapshotFiles.unreadable(shape.table(), e);
        }
    }

    private Map<String, FileSlice> filesOnlyIn(Snapshot snapshot, Snapshot other) throws IOException {
        Set<String> shared = paths(other.dataManifests(io));
        Map<String, FileSlice> files = new LinkedHashMap<>();
        for (ManifestFile manifest : snapshot.dataManifests(io)) {
            if (!shared.contains(manifest.path())) {
                try (ManifestReader<DataFile> reader = ManifestFiles.read(manifest, io, metadata.specsById())) {
                    reader.forEach(file -> files.put(file.location(), new FileSlice(file, List.of(), List.of())));
                }
            }
        }
        return files;
    }

    private static Set<String> paths(List<ManifestFile> manifests) {
        return manifests.stream().map(ManifestFile::path).collect(Collectors.toSet());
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
