package dev.firn.catalog.internal.manifest;

import static dev.firn.volume.spi.file.DamagedFileException.requireCount;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.file.DamagedFileException;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Checks a manifest against its entry in the manifest list. */
final class ManifestCheck {
    private static final int ADDED = 1;
    private static final int DELETED = 2;

    private static final Schema ENTRY = new Schema(
            required(0, "status", Types.IntegerType.get()),
            optional(1, "snapshot_id", Types.LongType.get()),
            optional(3, "sequence_number", Types.LongType.get()),
            required(2, "data_file", Types.StructType.of(DataFile.RECORD_COUNT)));

    /** By location, the checksum of bytes whose entries have passed, so that they are parsed for this only once. */
    private static final Cache<String, Integer> PASSED =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

    private ManifestCheck() {}

    /** Says that this process has written these bytes, so their entries are the ones that it will list. */
    static void trust(String location, byte[] bytes) {
        PASSED.put(location, CheckedBytes.checksum(bytes));
    }

    static void require(ManifestFile manifest, byte[] bytes) throws IOException {
        requireCount("bytes", bytes.length, manifest.length());
        AvroBlocks blocks = AvroBlocks.of(bytes);
        // Format 1 may lack the counts, and then does not say which snapshot added the manifest either.
        if (counts(manifest).anyMatch(Objects::isNull)) {
            return;
        }
        requireCount(
                "entries",
                blocks.records(),
                counts(manifest).mapToLong(Integer::longValue).sum());
        Integer checksum = CheckedBytes.checksum(bytes);
        if (!checksum.equals(PASSED.getIfPresent(manifest.path()))) {
            if (!hasItsEntries(manifest, blocks, bytes)) {
                throw DamagedFileException.replaced();
            }
            PASSED.put(manifest.path(), checksum);
        }
    }

    private static Stream<Integer> counts(ManifestFile manifest) {
        return Stream.of(manifest.addedFilesCount(), manifest.existingFilesCount(), manifest.deletedFilesCount());
    }

    /** Other writers differ in what they record, so theirs are only held to the snapshot that added their files. */
    private static boolean hasItsEntries(ManifestFile manifest, AvroBlocks blocks, byte[] bytes) throws IOException {
        boolean own = FileNames.isMarked(manifest.path());
        long liveRows = 0;
        long oldest = Long.MAX_VALUE;
        try (CloseableIterable<StructLike> entries = InternalData.read(FileFormat.AVRO, new InMemoryInputFile(bytes))
                .project(ENTRY)
                .reuseContainers()
                .build()) {
            for (StructLike entry : entries) {
                int status = entry.get(0, Integer.class);
                if ((status == ADDED || (own && status == DELETED)) && !isOf(manifest, entry.get(1, Long.class))) {
                    return false;
                } else if (status != DELETED) {
                    oldest = Math.min(oldest, Objects.requireNonNullElse(entry.get(2, Long.class), Long.MAX_VALUE));
                    liveRows += entry.get(3, StructLike.class).get(0, Long.class);
                }
            }
        }
        return !own
                || (hasItsHeader(manifest, blocks)
                        && liveRows == manifest.addedRowsCount() + manifest.existingRowsCount()
                        && (oldest == Long.MAX_VALUE || oldest == manifest.minSequenceNumber()));
    }

    private static boolean isOf(ManifestFile manifest, @Nullable Long snapshotId) {
        return snapshotId == null || manifest.snapshotId() == null || snapshotId.equals(manifest.snapshotId());
    }

    private static boolean hasItsHeader(ManifestFile manifest, AvroBlocks blocks) {
        return String.valueOf(manifest.partitionSpecId()).equals(blocks.header().get("partition-spec-id"))
                && manifest.content()
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .equals(blocks.header().getOrDefault("content", "data"));
    }
}
