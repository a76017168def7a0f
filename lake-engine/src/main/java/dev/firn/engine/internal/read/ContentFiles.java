package dev.firn.engine.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.parquet.FooterCache;
import dev.firn.engine.internal.parquet.PositionDeleteFile;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.volume.spi.ColumnFetch;
import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.TableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Fetches data and delete files, and checks each against its manifest entry. Length and row count cannot tell two small
 * files apart. So Firn writes a Parquet file's name into its footer, and checks any other Parquet file against the
 * bounds in its entry.
 */
public final class ContentFiles {
    private static final long LARGEST_FETCHED_WHOLE = 2 << 20;

    /**
     * The local copies that have no name in their footer and have passed the check, so that each is checked only once.
     */
    private static final Cache<Passed, Boolean> PASSED =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    private record Passed(String location, String version, FileStamp copy) {}

    private interface Match {
        boolean holds() throws IOException;
    }

    private ContentFiles() {}

    /**
     * Returns local copies that last as long as the workspace. The copy of a large Parquet file may at first have only
     * its footer.
     */
    public static ColumnFetch fetch(IcebergTable table, Workspace workspace, List<? extends ContentFile<?>> files) {
        return workspace.hold(table.volume()
                .fetchColumns(files.stream().map(file -> describe(table, file)).toList()));
    }

    /** Tells whether {@link #fetch} gives a complete copy of a file. */
    public static boolean isFetchedWhole(ContentFile<?> file) {
        return file.format() != FileFormat.PARQUET || file.fileSizeInBytes() <= LARGEST_FETCHED_WHOLE;
    }

    private static TableFile describe(IcebergTable table, ContentFile<?> file) {
        String version = version(table, file);
        return new TableFile(
                file.location(),
                file.fileSizeInBytes(),
                version,
                !isFetchedWhole(file),
                (copy, stamp) -> check(table, file, copy, new Passed(file.location(), version, stamp)));
    }

    /**
     * Returns what tells a file from an earlier one at the same location. Firn never reuses a name, but other writers
     * do, so their files are also known by the sequence number that added them, or in format 1 by their manifest.
     */
    private static String version(IcebergTable table, ContentFile<?> file) {
        if (FileNames.isOwnData(file.location())) {
            return "";
        }
        long sequence = Objects.requireNonNullElse(file.fileSequenceNumber(), 0L);
        return table.metadata().uuid() + " " + (sequence > 0 ? sequence : file.manifestLocation());
    }

    /** The rows of Avro and ORC files are counted as they are read. */
    private static void check(IcebergTable table, ContentFile<?> file, Path copy, Passed key) throws IOException {
        if (file.format() == FileFormat.PARQUET) {
            checkParquet(table, file, copy, key);
        } else if (file instanceof DeleteFile deletes && ContentFileUtil.isDV(deletes)) {
            requireOnce(key, () -> hasVector(deletes, copy));
        }
    }

    private static void checkParquet(IcebergTable table, ContentFile<?> file, Path copy, Passed key)
            throws IOException {
        FooterCache.Identity footer = FooterCache.identity(file.location(), copy, key.copy());
        DamagedFileException.requireCount("rows", footer.rows(), file.recordCount());
        if (footer.name().isPresent() && FileNames.isOwnData(file.location())) {
            require(footer.name().get().equals(FileNames.name(file.location())));
        } else if (file instanceof DeleteFile deletes && footer.writer().equals(PositionDeleteFile.WRITER)) {
            requireOnce(key, () -> startsWithItsDataFile(deletes, copy));
        } else if (FooterBounds.areRecorded(file)) {
            requireOnce(key, () -> FooterBounds.agree(table, file, FooterCache.whole(file.location(), copy)));
        }
    }

    private static void requireOnce(Passed key, Match match) throws IOException {
        if (PASSED.getIfPresent(key) == null) {
            require(match.holds());
            PASSED.put(key, true);
        }
    }

    private static void require(boolean same) throws DamagedFileException {
        if (!same) {
            throw DamagedFileException.replaced();
        }
    }

    /** A deletion vector has its own checksum, but only the Puffin footer says which data file it belongs to. */
    private static boolean hasVector(DeleteFile vector, Path copy) throws IOException {
        try (PuffinReader reader =
                Puffin.read(org.apache.iceberg.Files.localInput(copy.toFile())).build()) {
            return reader.fileMetadata().blobs().stream()
                    .anyMatch(blob -> blob.offset() == vector.contentOffset()
                            && vector.referencedDataFile()
                                    .equals(blob.properties().get("referenced-data-file")));
        } catch (RuntimeException e) {
            // Iceberg's readers do without the footer, so other writers get away with a faulty one.
            return true;
        }
    }

    /**
     * The first page of a {@link PositionDeleteFile} is its data file's path, uncompressed. The copy of a large one may
     * not have that page yet.
     */
    private static boolean startsWithItsDataFile(DeleteFile deletes, Path copy) throws IOException {
        String dataFile = ContentFileUtil.referencedDataFileLocation(deletes);
        if (dataFile == null || !isFetchedWhole(deletes)) {
            return true;
        }
        byte[] path = dataFile.getBytes(UTF_8);
        try (InputStream bytes = Files.newInputStream(copy)) {
            return new String(bytes.readNBytes(path.length + 64), ISO_8859_1).contains(new String(path, ISO_8859_1));
        }
    }
}
