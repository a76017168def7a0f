package dev.firn.catalog.internal.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;

/** The files that a lakehouse's recently read manifests list, parsed and with all their metrics. Thread-safe. */
public final class ManifestCache {
    /** A cell is the metrics of one column of one file, and takes some hundred bytes. */
    private static final int CELLS = 100_000;

    private static final int CELLS_BESIDE_COLUMNS = 4;

    private final Cache<Key, List<ContentFile<?>>> parsed = Caffeine.newBuilder()
            .maximumWeight(CELLS)
            .<Key, List<ContentFile<?>>>weigher((key, files) -> CELLS_BESIDE_COLUMNS
                    + files.stream().mapToInt(ManifestCache::cells).sum())
            .executor(Runnable::run)
            .build();

    /** The locations of the tables whose files were asked for lately. */
    private final Cache<String, Boolean> wanted = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .build();

    /** A manifest, and all that its files inherit from the manifest list and the table. */
    private record Key(
            String path,
            long length,
            long sequence,
            @Nullable Long snapshotId,
            @Nullable Long firstRowId,
            Types.StructType partition) {
        Key(ManifestFile manifest, TableMetadata metadata) {
            this(
                    manifest.path(),
                    manifest.length(),
                    manifest.sequenceNumber(),
                    manifest.snapshotId(),
                    manifest.firstRowId(),
                    metadata.spec(manifest.partitionSpecId()).partitionType());
        }
    }

    /** Returns the live data and delete files of some manifests; or nothing if they would crowd the others out. */
    public Optional<List<ContentFile<?>>> files(List<ManifestFile> manifests, TableMetadata metadata, FileIO io) {
        if (!areFew(manifests, metadata)) {
            return Optional.empty();
        }
        wanted.put(metadata.location(), true);
        List<ManifestFile> live =
                manifests.stream().filter(manifest -> liveFiles(manifest) > 0).toList();

        Tasks.foreach(live.stream()
                        .filter(manifest -> parsed.getIfPresent(new Key(manifest, metadata)) == null)
                        .toList())
                .stopOnFailure()
                .executeWith(ManifestWorkers.POOL)
                .run(manifest -> files(manifest, metadata, io));
        return Optional.of(live.stream()
                .flatMap(manifest -> files(manifest, metadata, io).stream())
                .toList());
    }

    /**
     * Starts to parse the manifests that a commit has just written, if the table is being read, so that its next scan
     * finds them here. It opens no file.
     */
    public void prime(TableMetadata metadata, CheckedFileIO io) {
        Snapshot snapshot = metadata.currentSnapshot();
        if (snapshot == null
                || snapshot.manifestListLocation() == null
                || io.own(snapshot.manifestListLocation()).isEmpty()
                || wanted.getIfPresent(metadata.location()) == null) {
            return;
        }
        List<ManifestFile> written = snapshot.allManifests(io).stream()
                .filter(manifest ->
                        liveFiles(manifest) > 0 && io.own(manifest.path()).isPresent())
                .toList();
        if (areFew(written, metadata)) {
            ManifestWorkers.POOL.execute(() -> written.forEach(manifest -> files(manifest, metadata, io)));
        }
    }

    private static boolean areFew(List<ManifestFile> manifests, TableMetadata metadata) {
        long count = manifests.stream().mapToLong(ManifestCache::liveFiles).sum();
        return count * (metadata.lastColumnId() + CELLS_BESIDE_COLUMNS) <= CELLS / 4;
    }

    private List<ContentFile<?>> files(ManifestFile manifest, TableMetadata metadata, FileIO io) {
        return parsed.get(new Key(manifest, metadata), unused -> parse(manifest, metadata, io));
    }

    /** A list of format 1 may lack the counts. */
    private static long liveFiles(ManifestFile manifest) {
        return Stream.of(manifest.addedFilesCount(), manifest.existingFilesCount())
                .mapToLong(count -> count == null ? CELLS : count)
                .sum();
    }

    private static int cells(ContentFile<?> file) {
        return CELLS_BESIDE_COLUMNS
                + (file.valueCounts() == null ? 0 : file.valueCounts().size());
    }

    private static List<ContentFile<?>> parse(ManifestFile manifest, TableMetadata metadata, FileIO io) {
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
