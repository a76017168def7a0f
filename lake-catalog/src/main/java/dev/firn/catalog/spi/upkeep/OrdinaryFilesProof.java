package dev.firn.catalog.spi.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The proof that files in an external stage are no table's and no lakehouse's, and so may be deleted or replaced. */
public final class OrdinaryFilesProof implements DeletionProof {
    private final Set<String> examined;
    private final Map<String, String> doubts;

    private OrdinaryFilesProof(Set<String> examined, Map<String, String> doubts) {
        this.examined = examined;
        this.doubts = doubts;
    }

    /** Examines the files at some locations. The proof outlasts the transaction, and holds for no others. */
    public static DeletionProof of(List<String> files, ProtectedFiles layout, Transaction transaction) {
        Map<String, String> doubts = new HashMap<>(DeletionGuard.doubts(files, layout::reasonToKeep));
        Map<String, List<String>> byName = files.stream()
                .filter(file -> ProtectedFiles.mayHoldRows(file) && !doubts.containsKey(file))
                .collect(Collectors.groupingBy(FileNames::name));
        try {
            if (!byName.isEmpty()) {
                ImportedFiles.walk(
                        transaction,
                        held -> byName.getOrDefault(FileNames.name(held), List.of()).stream()
                                .filter(file -> layout.isSameFile(file, held))
                                .forEach(file -> doubts.put(file, ProtectedFiles.TABLE)));
            }
        } catch (FirnException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            // The error may name a table that the user cannot see.
            byName.values().stream()
                    .flatMap(List::stream)
                    .forEach(file -> doubts.putIfAbsent(
                            file, "it may belong to an externally managed or converted table that cannot be read"));
        }
        return new OrdinaryFilesProof(Set.copyOf(files), doubts);
    }

    @Override
    public Optional<String> doubt(String location) {
        return examined.contains(location)
                ? Optional.ofNullable(doubts.get(location))
                : Optional.of("it was not examined");
    }
}
