package dev.firn.catalog.internal.source;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageProvider;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files {@code vN.metadata.json} of one table in the Hadoop layout, of which the highest is the current one. A
 * table that is made again has the same names, so none of them is read from a cache.
 *
 * @param folder the table's metadata folder, with its closing slash
 */
public record VersionFiles(Volume volume, String folder) {
    private static final Logger LOG = LoggerFactory.getLogger(VersionFiles.class);

    static final Pattern NAME = Pattern.compile("v(\\d{1,9})(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");
    private static final String HINT = "version-hint.text";

    /** Returns the number of a metadata file, if it has a name of this layout. */
    public static Optional<Integer> number(String location) {
        Matcher name = NAME.matcher(FileNames.name(location));
        return name.matches() ? Optional.of(Integer.parseInt(name.group(1))) : Optional.empty();
    }

    /** Returns what a metadata file of any name holds now; nothing if it is not there. */
    public static Optional<TableMetadata> read(Volume volume, String location) {
        return volume.read(location).map(bytes -> {
            try {
                return TableMetadataParser.read(new InMemoryInputFile(location, bytes));
            } catch (RuntimeException e) {
                throw ErrorCode.MALFORMED_DATA
                        .error(location + " is not Iceberg table metadata of format 1, 2 or 3")
                        .on(location)
                        .causedBy(e);
            }
        });
    }

    /** Returns the location of the current version. The hint says where to start looking, and may lag or be missing. */
    public Optional<String> newest() {
        Optional<String> found = volume.read(folder + HINT)
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8).strip())
                .filter(hint -> hint.matches("\\d{1,9}"))
                .flatMap(hint -> find(Integer.parseInt(hint)))
                .or(() -> all().stream().reduce((older, newer) -> newer));
        for (Optional<String> next = found;
                next.isPresent();
                next = find(number(next.get()).orElseThrow() + 1)) {
            found = next;
        }
        return found;
    }

    /**
     * Tells whether a state is still the current one. Other engines delete old versions, and so free numbers that a writer
     * who is behind must not take. And a table that was dropped and made again has the same numbers.
     */
    boolean isCurrent(TableMetadata state) {
        String location = state.metadataFileLocation();
        return find(number(location).orElseThrow() + 1).isEmpty()
                && read(volume, location)
                        .filter(now -> Objects.equals(now.uuid(), state.uuid())
                                && now.lastUpdatedMillis() == state.lastUpdatedMillis())
                        .isPresent();
    }

    private Optional<String> find(int version) {
        return Stream.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz")
                .map(ending -> folder + "v" + version + ending)
                .filter(location -> volume.find(location).isPresent())
                .findFirst();
    }

    /** Oldest first. */
    private List<String> all() {
        return volume.list(folder + "v").stream()
                .map(StoredFile::location)
                .filter(location ->
                        NAME.matcher(location.substring(folder.length())).matches())
                .sorted(Comparator.comparing(location -> number(location).orElseThrow()))
                .toList();
    }

    /** Makes a version unless it exists, and tells whether it did. This is the commit. */
    boolean create(int version, TableMetadata metadata) {
        byte[] json = TableMetadataParser.toJson(metadata).getBytes(StandardCharsets.UTF_8);
        if (!volume.create(folder + "v" + version + ".metadata.json", json)) {
            return false;
        }
        try {
            // Hadoop's local file system would hold the new hint to the checksum of the one that it wrote.
            if (volume.location().provider() == StorageProvider.LOCAL) {
                delete(folder + "." + HINT + ".crc");
            }
            volume.write(folder + HINT, String.valueOf(version).getBytes(StandardCharsets.UTF_8));
        } catch (FirnException e) {
            LOG.warn(e.getMessage());
        }
        return true;
    }

    /** The current version goes last, so that a failure midway does not bring an older one back. */
    boolean deleteUpTo(int last) {
        List<String> versions = all().stream()
                .filter(file -> number(file).orElseThrow() <= last)
                .toList();
        delete(folder + HINT);
        versions.forEach(this::delete);
        return !versions.isEmpty();
    }

    private void delete(String file) {
        DeletionGuard.delete(volume, List.of(file), DeletionProof.within(folder));
    }
}
