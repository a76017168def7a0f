package dev.firn.catalog.internal.table;

import dev.firn.api.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads and writes Iceberg metadata files, and remembers the last one of each recently used table. Thread-safe. */
public final class MetadataFiles {
    private static final int CACHED_TABLES = 256;

    /** A snapshot keeps its list of manifests once that has been read. Parsing the metadata anew lets those go. */
    private static final int WRITES_PER_PARSE = 16;

    private final Map<String, TableMetadata> byFolder = new LinkedHashMap<>(16, 0.75f, true);

    private final ManifestCache manifests = new ManifestCache();

    ManifestCache manifests() {
        return manifests;
    }

    TableMetadata read(FileIO io, String location) {
        TableMetadata cached = cached(location);
        return cached != null ? cached : remember(TableMetadataParser.read(io, location));
    }

    /** Writes the file that follows another, which is empty for a new table, and returns what it holds. */
    TableMetadata write(FileIO io, TableMetadata metadata, String previous) {
        long number = previous.isEmpty() ? 0 : FileNames.number(previous) + 1;
        String location = String.format(
                Locale.ROOT, "%s/metadata/%05d-%s.firn.metadata.json", metadata.location(), number, UUID.randomUUID());
        String json = TableMetadataParser.toJson(metadata);
        try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
            out.write(json.getBytes(StandardCharsets.UTF_8));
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

    Optional<TableMetadata> remembered(String location) {
        return Optional.ofNullable(cached(location));
    }

    private synchronized @Nullable TableMetadata cached(String location) {
        TableMetadata last = byFolder.get(folder(location));
        return last != null && last.metadataFileLocation().equals(location) ? last : null;
    }

    synchronized TableMetadata remember(TableMetadata metadata) {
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
