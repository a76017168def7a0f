package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.manifest.CheckedBytes;
import dev.firn.catalog.internal.manifest.ManifestCache;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.file.DamagedFileException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads and writes Iceberg metadata files, and remembers the last one of each recently used table. Thread-safe. */
public final class MetadataFiles {
    private static final int CACHED_TABLES = 256;

    /** A snapshot keeps its list of manifests once that has been read. Parsing the metadata anew lets those go. */
    private static final int WRITES_PER_PARSE = 16;

    private static final Pattern CHECKSUM =
            Pattern.compile("-8\\p{XDigit}{3}-\\p{XDigit}{4}-\\p{XDigit}{4}(\\p{XDigit}{8})\\.firn\\.metadata\\.json$");

    private final Map<String, TableMetadata> byFolder = new LinkedHashMap<>(16, 0.75f, true);

    private final ManifestCache manifests = new ManifestCache();
    private final String writer;

    /** Takes the id of the lakehouse's identity, which goes into the name of each file. */
    public MetadataFiles(String writer) {
        this.writer = writer;
    }

    public ManifestCache manifests() {
        return manifests;
    }

    /**
     * Returns what a managed table's current file holds.
     *
     * @param snapshot gives the snapshot that the metastore has as the current one, for a file without a checksum
     */
    TableMetadata read(FileIO io, String location, Supplier<OptionalLong> snapshot) {
        TableMetadata cached = cached(location);
        return cached != null ? cached : remember(readChecked(io, location, snapshot));
    }

    /** Reads a file from its volume, and fails unless it is the one that was written at that location. */
    public static TableMetadata readChecked(FileIO io, String location) {
        return readChecked(io, location, OptionalLong::empty);
    }

    private static TableMetadata readChecked(FileIO io, String location, Supplier<OptionalLong> snapshot) {
        return CheckedBytes.read(io.newInputFile(location), bytes -> {
            Matcher name = CHECKSUM.matcher(location);
            boolean summed = name.find();
            if (summed && HexFormat.fromHexDigits(name.group(1)) != CheckedBytes.checksum(bytes)) {
                throw new DamagedFileException("it does not have the checksum that is in its name");
            }
            TableMetadata metadata = TableMetadataParser.read(new InMemoryInputFile(location, bytes));
            if (!summed && !isPlausible(metadata, location, snapshot.get())) {
                throw DamagedFileException.replaced();
            }
            return metadata;
        });
    }

    /** A file of Firn's is in its table's folder, does not follow itself, and has its commit's snapshot. */
    private static boolean isPlausible(TableMetadata metadata, String location, OptionalLong snapshot) {
        return !FileNames.isOwnMetadata(location)
                || (location.startsWith(metadata.location() + "/metadata/")
                        && metadata.previousFiles().stream()
                                .noneMatch(previous -> previous.file().equals(location))
                        && snapshot.stream().allMatch(id -> id == IcebergTable.version(metadata)));
    }

    /** Returns a UUID of version 8, the custom kind, that starts with the writer's id and ends in the checksum of a file's content. */
    private String uuid(byte[] content) {
        String random = UUID.randomUUID().toString();
        return writer.substring(0, 8) + "-" + writer.substring(8) + "-8" + random.substring(15, 28)
                + HexFormat.of().toHexDigits(CheckedBytes.checksum(content));
    }

    /** Writes the file that follows another, which is empty for a new table, and returns what it holds. */
    TableMetadata write(FileIO io, TableMetadata metadata, String previous) {
        long number = previous.isEmpty() ? 0 : FileNames.number(previous) + 1;
        String json = TableMetadataParser.toJson(metadata);
        byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
        String location = String.format(
                Locale.ROOT, "%s/metadata/%05d-%s.firn.metadata.json", metadata.location(), number, uuid(bytes));
        try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
            out.write(bytes);
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write " + location)
                    .on(location)
                    .causedBy(e);
        }
        return remember(
                number % WRITES_PER_PARSE == 0 || !onlyGainsSnapshots(metadata)
                        ? TableMetadataParser.fromJson(location, json)
                        : TableMetadata.buildFrom(metadata)
                                .discardChanges()
                                .withMetadataLocation(location)
                                .build());
    }

    /** Other changes can leave it unlike what its file says: a partition transform stays bound to a column's old type. */
    private static boolean onlyGainsSnapshots(TableMetadata metadata) {
        return !metadata.changes().isEmpty()
                && metadata.changes().stream()
                        .allMatch(change -> change instanceof MetadataUpdate.AddSnapshot
                                || change instanceof MetadataUpdate.SetSnapshotRef);
    }

    public Optional<TableMetadata> remembered(String location) {
        return Optional.ofNullable(cached(location));
    }

    private synchronized @Nullable TableMetadata cached(String location) {
        TableMetadata last = byFolder.get(folder(location));
        return last != null && last.metadataFileLocation().equals(location) ? last : null;
    }

    public synchronized TableMetadata remember(TableMetadata metadata) {
        byFolder.put(folder(metadata.metadataFileLocation()), metadata);
        if (byFolder.size() > CACHED_TABLES) {
            byFolder.remove(byFolder.keySet().iterator().next());
        }
        return metadata;
    }

    private static String folder(String location) {
        return location.substring(0, location.lastIndexOf('/'));
    }
}
