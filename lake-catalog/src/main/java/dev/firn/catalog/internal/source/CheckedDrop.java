package dev.firn.catalog.internal.source;

import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.NameChange;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Drops a table from a catalog, and keeps its files, unless somebody commits to it first. No server takes such a
 * condition, so a commit that came just before the drop is found afterwards by its metadata file, and put back.
 */
public final class CheckedDrop {
    private static final Pattern NUMBERED = Pattern.compile("(\\d{1,18})-.*\\.metadata\\.json(?:\\.gz)?");

    private CheckedDrop() {}

    /**
     * Returns the table if it is still there, because it has moved on.
     *
     * @param checked the state that may go, as it was loaded just now
     * @param harmless tells the later states that may go too
     */
    public static Optional<CatalogConnection.Loaded> run(
            CatalogConnection connection,
            TableAddress address,
            CatalogConnection.Loaded checked,
            Predicate<TableMetadata> harmless) {
        TableIdentifier table = address.identifier();
        String location = checked.metadata().metadataFileLocation();
        if (connection.call(catalog -> catalog instanceof FolderCatalog)) {
            connection.call(catalog -> ((FolderCatalog) catalog).dropUpTo(table, location));
            return connection.load(table);
        }
        new NameChange(NameChange.Kind.DROP_TABLE, address).send(connection);
        return successor(connection.volume(checked), location)
                .filter(harmless.negate())
                .flatMap(lost -> {
                    connection.call(catalog -> catalog.registerTable(table, lost.metadataFileLocation()));
                    return connection.load(table);
                });
    }

    /** Returns the newest state that a catalog has made from the one at a location. */
    private static Optional<TableMetadata> successor(Volume volume, String location) {
        return volume.list(Urls.parent(location)).stream()
                .map(StoredFile::location)
                .filter(file -> number(file) > number(location) && !file.endsWith(".firn.metadata.json"))
                .sorted(Comparator.comparingLong(CheckedDrop::number).reversed())
                .flatMap(file -> VersionFiles.read(volume, file).stream())
                .filter(later -> later.previousFiles().stream()
                        .anyMatch(entry -> entry.file().equals(location)))
                .findFirst();
    }

    private static long number(String location) {
        Matcher name = NUMBERED.matcher(FileNames.name(location));
        return name.matches() ? Long.parseLong(name.group(1)) : -1;
    }
}
