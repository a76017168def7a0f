package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.ownership.OwnedFolders.Folder;
import dev.firn.catalog.spi.table.MetadataFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata.MetadataLogEntry;
import org.apache.iceberg.io.FileIO;

/** Finds, from the metadata files in a table's folder, the commits that this metastore did not make. */
final class FolderHistory {
    private final Map<String, Map<Long, List<String>>> byWriter;
    private final String owner;

    /** Groups the folder's metadata files by the lakehouse that wrote them. A file whose name does not say is the owner's. */
    FolderHistory(Folder folder, List<String> metadataFiles) {
        this.owner = folder.owner().orElse("");
        this.byWriter = metadataFiles.stream()
                .filter(file -> FileNames.number(file) > folder.settled())
                .collect(Collectors.groupingBy(
                        file -> FileNames.writer(file).orElse(owner),
                        Collectors.groupingBy(FileNames::number, TreeMap::new, Collectors.toList())));
    }

    /** Returns the latest metadata files of each other lakehouse that wrote here, as it may still need the files they reach. */
    List<String> lastOfOthers() {
        return byWriter.entrySet().stream()
                .filter(writer -> !writer.getKey().equals(owner))
                .flatMap(writer -> {
                    // The newest file may be from a failed commit, so the one before it counts too.
                    long last = writer.getValue().keySet().stream().reduce(0L, Math::max);
                    return writer.getValue().entrySet().stream().filter(commit -> commit.getKey() >= last - 1);
                })
                .flatMap(commit -> commit.getValue().stream())
                .toList();
    }

    /**
     * Tells whether a lakehouse with this one's identity made commits that this metastore lacks, as happens when a backup
     * is restored. A failed commit does not count: its file is at most one ahead, and has the same parent as the winner's.
     *
     * @param known the number of the last commit that the metastore has, if it has the table
     */
    boolean hasDiverged(Optional<Long> known, FileIO io) {
        Map<Long, List<String>> own = byWriter.getOrDefault(owner, Map.of());
        return own.entrySet().stream()
                .anyMatch(commit ->
                        known.filter(last -> commit.getKey() > last + 1).isPresent()
                                || (commit.getValue().size() > 1
                                        && own.getOrDefault(commit.getKey() - 1, List.of())
                                                        .size()
                                                > 1
                                        && predecessors(commit.getValue(), io) > 1));
    }

    private static long predecessors(List<String> files, FileIO io) {
        return files.stream()
                .flatMap(file -> MetadataFiles.readChecked(io, file).previousFiles().stream()
                        .map(MetadataLogEntry::file)
                        .reduce((older, newer) -> newer)
                        .stream())
                .distinct()
                .count();
    }
}
