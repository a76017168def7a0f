package dev.firn.engine.internal.changes;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.scan.ParsedManifests;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.spi.scan.VersionedSource;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.ManifestFileUtil;
import org.apache.iceberg.util.Pair;

/**
 * The data files in which two snapshots differ, each with its deletes, by location. A file whose deletes changed is on
 * both sides.
 *
 * <p>They are found from the manifests that only one snapshot has. A shared manifest is read only to look for a file
 * that new deletes point into. Delete files that span data files, as equality deletes do, make both snapshots be listed.
 */
record FileDifference(Map<String, FileSlice> before, Map<String, FileSlice> after) {
    /** A cell is the metrics of one column of one file, and takes some hundred bytes. */
    private static final int CELLS = 50_000;

    private static final int CELLS_BESIDE_COLUMNS = 4;

    /** Every table and stream that follows a source asks for the same difference. */
    private static final Cache<Key, FileDifference> RECENT = Caffeine.newBuilder()
            .maximumWeight(CELLS)
            .<Key, FileDifference>weigher((key, files) ->
                    (1 + files.before.size() + files.after.size()) * (CELLS_BESIDE_COLUMNS + key.columns))
            .executor(Runnable::run)
            .build();

    /** Two snapshots, each by its id and its manifest list, and what decides how their manifests are parsed. */
    private record Key(String table, String from, String to, boolean forwards, int schemaId, int columns) {}

    /** Compares two snapshots. They run forwards if the first is an ancestor of the second. Do not change the result. */
    static FileDifference of(IcebergTable table, long from, long to, boolean forwards) {
        if (from == VersionedSource.EMPTY || to == VersionedSource.EMPTY) {
            return listed(table, from, to);
        }
        TableMetadata metadata = table.metadata();
        Key key = new Key(
                metadata.location(),
                from + " " + metadata.snapshot(from).manifestListLocation(),
                to + " " + metadata.snapshot(to).manifestListLocation(),
                forwards,
                metadata.currentSchemaId(),
                metadata.lastColumnId());
        try {
            return RECENT.get(
                    key,
                    unused -> new Manifests(table, from, to)
                            .difference(forwards)
                            .orElseGet(() -> listed(table, from, to)));
        } catch (UncheckedIOException e) {
            throw SnapshotFiles.unreadable(table, e);
        }
    }

    private static FileDifference listed(IcebergTable table, long from, long to) {
        return between(
                SnapshotFiles.plan(table, from, Expressions.alwaysTrue(), true),
                SnapshotFiles.plan(table, to, Expressions.alwaysTrue(), true));
    }

    private static FileDifference between(List<FileSlice> old, List<FileSlice> current) {
        FileDifference difference = new FileDifference(new LinkedHashMap<>(), new LinkedHashMap<>());
        old.forEach(slice -> difference.before.put(slice.location(), slice));
        for (FileSlice now : current) {
            FileSlice then = difference.before.get(now.location());
            if (then != null && DeleteFileSet.of(then.without()).equals(DeleteFileSet.of(now.without()))) {
                difference.before.remove(now.location());
            } else {
                difference.after.put(now.location(), now);
            }
        }
        return difference;
    }

    /** The manifests of two snapshots. */
    private static final class Manifests {
        private final IcebergTable table;
        private final List<ManifestFile> shared = new ArrayList<>();
        private final List<ContentFile<?>> gone;
        private final List<ContentFile<?>> come;

        Manifests(IcebergTable table, long from, long to) {
            this.table = table;
            Map<String, ManifestFile> old = new LinkedHashMap<>();
            table.metadata().snapshot(from).allManifests(table.io()).forEach(each -> old.put(each.path(), each));
            List<ManifestFile> fresh = new ArrayList<>();
            for (ManifestFile manifest : table.metadata().snapshot(to).allManifests(table.io())) {
                (old.remove(manifest.path()) == null ? fresh : shared).add(manifest);
            }
            this.gone = files(List.copyOf(old.values()));
            this.come = files(fresh);
        }

        Optional<FileDifference> difference(boolean forwards) {
            Set<DeleteFile> goneDeletes = DeleteFileSet.of(only(gone, DeleteFile.class));
            Set<DeleteFile> comeDeletes = DeleteFileSet.of(only(come, DeleteFile.class));
            List<DeleteFile> changed = Stream.concat(
                            goneDeletes.stream().filter(delete -> !comeDeletes.contains(delete)),
                            comeDeletes.stream().filter(delete -> !goneDeletes.contains(delete)))
                    .toList();
            List<DataFile> old = only(gone, DataFile.class);
            List<DataFile> current = only(come, DataFile.class);
            if (forwards && changed.isEmpty()) {
                FileDifference files = between(slices(old, Map.of()), slices(current, Map.of()));
                if (files.before.isEmpty()) {
                    // Every delete file is older than the added data files, so none applies to them.
                    return Optional.of(files);
                }
            }
            if (!changed.stream().allMatch(ContentFileUtil::isFileScoped)) {
                return Optional.empty();
            }
            List<ContentFile<?>> deletes = files(shared(ManifestContent.DELETES));
            return ParsedManifests.deletesByFile(Lists.concat(deletes, gone))
                    .flatMap(then -> ParsedManifests.deletesByFile(Lists.concat(deletes, come))
                            .map(now -> {
                                List<DataFile> thinned = pointedInto(changed, Lists.concat(old, current));
                                return between(
                                        slices(Lists.concat(thinned, old), then),
                                        slices(Lists.concat(thinned, current), now));
                            }));
        }

        /** Finds the data files that some deletes point into, apart from those that are known already. */
        private List<DataFile> pointedInto(List<DeleteFile> deletes, List<DataFile> known) {
            Map<String, DeleteFile> wanted = new HashMap<>();
            deletes.forEach(delete -> wanted.put(ContentFileUtil.referencedDataFileLocation(delete), delete));
            known.forEach(file -> wanted.remove(file.location()));
            if (wanted.isEmpty()) {
                return List.of();
            }
            List<Pair<Integer, StructLike>> partitions = wanted.values().stream()
                    .map(delete -> Pair.<Integer, StructLike>of(delete.specId(), delete.partition()))
                    .toList();
            // The bounds of partitions only say where to look first, so it does no harm if they are wrong.
            Map<Boolean, List<ManifestFile>> likely = shared(ManifestContent.DATA).stream()
                    .collect(Collectors.partitioningBy(manifest -> ManifestFileUtil.canContainAny(
                            manifest, partitions, table.metadata().specsById())));
            List<DataFile> found = new ArrayList<>();
            for (boolean first : List.of(true, false)) {
                if (found.size() < wanted.size()) {
                    found.addAll(only(
                            ParsedManifests.files(
                                    table,
                                    likely.getOrDefault(first, List.of()),
                                    file -> wanted.containsKey(file.location())),
                            DataFile.class));
                }
            }
            return found;
        }

        private List<ContentFile<?>> files(List<ManifestFile> manifests) {
            return ParsedManifests.files(table, manifests, file -> true);
        }

        private List<ManifestFile> shared(ManifestContent content) {
            return shared.stream()
                    .filter(manifest -> manifest.content() == content)
                    .toList();
        }

        /** Iceberg's delete files may implement {@link DataFile} too, so the content decides. */
        private static <F> List<F> only(List<ContentFile<?>> files, Class<F> kind) {
            return files.stream()
                    .filter(file -> (file.content() == FileContent.DATA) == (kind == DataFile.class))
                    .map(kind::cast)
                    .toList();
        }

        private static List<FileSlice> slices(List<DataFile> files, Map<String, List<DeleteFile>> deletes) {
            return files.stream()
                    .map(file -> ParsedManifests.slice(file, deletes.getOrDefault(file.location(), List.of())))
                    .toList();
        }
    }
}
