package dev.firn.catalog.internal.manifest;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.file.DamagedFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;

/** Checks a manifest list against its snapshot. Nothing records its length, so the snapshot's summary stands in. */
final class ManifestListCheck {
    private static final Schema LIVE_FILES =
            new Schema(ManifestFile.ADDED_FILES_COUNT.asOptional(), ManifestFile.EXISTING_FILES_COUNT.asOptional());

    private ManifestListCheck() {}

    static void require(TableMetadata table, String location, byte[] bytes) throws IOException {
        AvroBlocks blocks = AvroBlocks.of(bytes);
        // The header leads straight to the snapshot, of which a table may have many thousands.
        Optional<Snapshot> named =
                Optional.ofNullable(blocks.header().get("snapshot-id")).map(id -> table.snapshot(Long.parseLong(id)));
        Optional<Snapshot> snapshot = Stream.concat(named.stream(), table.snapshots().stream())
                .filter(each -> location.equals(each.manifestListLocation()))
                .findFirst();
        if (snapshot.isPresent()) {
            require(snapshot.get(), blocks, bytes);
        }
    }

    private static void require(Snapshot snapshot, AvroBlocks blocks, byte[] bytes) throws IOException {
        String id = String.valueOf(snapshot.snapshotId());
        boolean own = FileNames.isMarked(snapshot.manifestListLocation());
        if (!id.equals(blocks.header().getOrDefault("snapshot-id", own ? "" : id))
                || !blocks.header().getOrDefault("avro.schema", "").contains(ManifestFile.PATH.name())) {
            throw DamagedFileException.replaced();
        }
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        long manifests = sum(summary, SnapshotSummary.CREATED_MANIFESTS_COUNT, SnapshotSummary.KEPT_MANIFESTS_COUNT);
        if (own && manifests > 0) {
            DamagedFileException.requireCount("manifests", blocks.records(), manifests);
        } else if (manifests == 0 || manifests != blocks.records()) {
            requireFiles(
                    bytes,
                    sum(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, SnapshotSummary.TOTAL_DELETE_FILES_PROP));
        }
    }

    private static long sum(Map<String, String> summary, String one, String other) {
        return PropertyUtil.propertyAsLong(summary, one, 0) + PropertyUtil.propertyAsLong(summary, other, 0);
    }

    /**
     * A total is carried from snapshot to snapshot, so one writer's miscount stays in it for good. A list with too few files
     * therefore counts as damaged only if it ends where a truncated file could end.
     */
    private static void requireFiles(byte[] bytes, long total) throws IOException {
        if (total == 0 || endsInPartBlock(bytes)) {
            return;
        }
        long files = 0;
        try (CloseableIterable<StructLike> manifests = InternalData.read(FileFormat.AVRO, new InMemoryInputFile(bytes))
                .project(LIVE_FILES)
                .build()) {
            for (StructLike manifest : manifests) {
                Integer added = manifest.get(0, Integer.class);
                Integer existing = manifest.get(1, Integer.class);
                files += added == null || existing == null ? total : (long) added + existing;
            }
        }
        if (files < total) {
            throw new DamagedFileException("it leads to " + files + " files, and its snapshot has " + total);
        }
    }

    /** A writer starts another block only when the one before is full. */
    private static boolean endsInPartBlock(byte[] bytes) throws IOException {
        int size = 0;
        try (DataFileStream<?> file =
                new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
            while (file.hasNext()) {
                size = file.nextBlock().remaining();
            }
        }
        return size > 0 && size < DataFileConstants.DEFAULT_SYNC_INTERVAL;
    }
}
