package dev.firn.engine.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.catalog.internal.table.ManifestWorkers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;

/**
 * Plans the snapshots of modest tables from manifests that stay parsed. A snapshot shares most of its manifests with the one
 * before, and a refresh plans several, so Iceberg's planning would spend most of a small refresh parsing them again.
 */
final class ParsedManifests {
    /** A cell is the metrics of one column of one file, and takes some hundred bytes. */
    private static final int CACHED_CELLS = 100_000;

    private static final int CELLS_PER_SNAPSHOT = CACHED_CELLS / 4;
    private static final int CELLS_BESIDE_COLUMNS = 4;

    private static final Cache<Key, List<ContentFile<?>>> FILES = Caffeine.newBuilder()
            .maximumWeight(CACHED_CELLS)
            .<Key, List<ContentFile<?>>>weigher((key, files) -> CELLS_BESIDE_COLUMNS
                    + files.stream().mapToInt(ParsedManifests::cells).sum())
            .executor(Runnable::run)
            .build();

    /** A manifest, and all that its files inherit from the manifest list and the table. */
    private record Key(
            String path,
            long length,
            long sequence,
            @Nullable Long firstRowId,
            Types.StructType partition) {}

    private final IcebergTable table;
    private final TableMetadata metadata;

    private ParsedManifests(IcebergTable table, TableMetadata metadata) {
        this.table = table;
        this.metadata = metadata;
    }

    /** Gives files with all their metrics; or nothing for a large table, or one with deletes that span data files. */
    static Optional<List<FileSlice>> plan(IcebergTable table, long version, Expression filter) {
        TableMetadata metadata = table.metadataAt(version);
        return new ParsedManifests(table, metadata)
                .plan(metadata.snapshot(version).allManifests(table.volume().io()), filter);
    }

    private Optional<List<FileSlice>> plan(List<ManifestFile> manifests, Expression filter) {
        long count = manifests.stream().mapToLong(ParsedManifests::liveFiles).sum();
        if (count * (metadata.lastColumnId() + CELLS_BESIDE_COLUMNS) > CELLS_PER_SNAPSHOT) {
            return Optional.empty();
        }
        Map<Integer, ManifestEvaluator> partitions = new HashMap<>();
        List<ContentFile<?>> files = read(manifests.stream()
                .filter(manifest -> liveFiles(manifest) > 0
                        && partitions
                                .computeIfAbsent(
                                        manifest.partitionSpecId(),
                                        id -> ManifestEvaluator.forRowFilter(filter, metadata.spec(id), true))
                                .eval(manifest))
                .toList());
        Map<String, List<DeleteFile>> deletes = new HashMap<>();
        for (ContentFile<?> file : files) {
            if (file.content() != FileContent.DATA) {
                String target = ContentFileUtil.referencedDataFileLocation((DeleteFile) file);
                if (target == null) {
                    return Optional.empty();
                }
                deletes.computeIfAbsent(target, unused -> new ArrayList<>()).add((DeleteFile) file);
            }
        }
        if (deletes.values().stream().anyMatch(ParsedManifests::isAmbiguous)) {
            return Optional.empty();
        }
        return Optional.of(files.stream()
                .filter(file -> file.content() == FileContent.DATA)
                .map(DataFile.class::cast)
                .filter(Pruning.mightMatch(metadata, filter))
                .map(file -> slice(file, deletes.getOrDefault(file.location(), List.of())))
                .toList());
    }

    /** What holds when a vector has company is for Iceberg to say. */
    private static boolean isAmbiguous(List<DeleteFile> ofOneFile) {
        return ofOneFile.size() > 1 && ofOneFile.stream().anyMatch(ContentFileUtil::isDV);
    }

    private static FileSlice slice(DataFile file, List<DeleteFile> deletes) {
        return new FileSlice(
                file,
                deletes.stream()
                        .filter(delete -> delete.dataSequenceNumber() >= file.dataSequenceNumber())
                        .toList(),
                List.of());
    }

    /** A list of format 1 may lack the counts. */
    private static long liveFiles(ManifestFile manifest) {
        return Stream.of(manifest.addedFilesCount(), manifest.existingFilesCount())
                .mapToLong(count -> count == null ? CELLS_PER_SNAPSHOT : count)
                .sum();
    }

    private static int cells(ContentFile<?> file) {
        return CELLS_BESIDE_COLUMNS
                + (file.valueCounts() == null ? 0 : file.valueCounts().size());
    }

    private List<ContentFile<?>> read(List<ManifestFile> manifests) {
        Tasks.foreach(manifests.stream()
                        .filter(manifest -> FILES.getIfPresent(key(manifest)) == null)
                        .toList())
                .stopOnFailure()
                .executeWith(ManifestWorkers.POOL)
                .run(this::files);
        return manifests.stream().flatMap(manifest -> files(manifest).stream()).toList();
    }

    private Key key(ManifestFile manifest) {
        return new Key(
                manifest.path(),
                manifest.length(),
                manifest.sequenceNumber(),
                manifest.firstRowId(),
                metadata.spec(manifest.partitionSpecId()).partitionType());
    }

    private List<ContentFile<?>> files(ManifestFile manifest) {
        return FILES.get(key(manifest), unused -> parse(manifest));
    }

    private List<ContentFile<?>> parse(ManifestFile manifest) {
        FileIO io = table.volume().io();
        try (ManifestReader<?> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, metadata.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
            List<ContentFile<?>> files = new ArrayList<>();
            reader.forEach(files::add);
            return List.copyOf(files);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
