package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.ownership.OwnedFolders.Finding;
import dev.firn.catalog.spi.ownership.OwnedFolders.Folder;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One table folder in one run of {@link OrphanFileRemoval}: the files that Firn wrote in it, and which of them to delete. */
final class FolderSweep {
    /** The path that stands for the folder itself. */
    private static final String ITSELF = "";

    private final Folder folder;
    private final Volume volume;
    private final DeletionProof ownership;
    private final StepCounts counts;
    private final List<Finding> due;

    /** The size of each of Firn's files and drafts, by its path in the folder. */
    private final Map<String, Long> files = new TreeMap<>();

    FolderSweep(Folder folder, Volume volume, DeletionProof ownership, StepCounts counts, Instant now) {
        this.ownership = ownership;
        this.folder = folder;
        this.volume = volume;
        this.counts = counts;
        this.due = folder.findings().stream()
                .filter(finding -> OrphanGracePeriod.hasPassed(finding.at(), now))
                .toList();
    }

    Volume volume() {
        return volume;
    }

    StepCounts counts() {
        return counts;
    }

    /** Returns the earlier findings of unused files whose grace period has passed. */
    List<Finding> due() {
        return due;
    }

    void list() {
        String prefix = folder.location() + "/";
        for (StoredFile file : volume.list(prefix)) {
            if (file.location().startsWith(prefix)
                    && FileNames.isOwn(file.location().substring(prefix.length()))) {
                files.put(file.location().substring(prefix.length()), file.size());
            }
        }
        for (String part : List.of("data/", "metadata/")) {
            volume.drafts(prefix + part).forEach(draft -> files.put(part + FileNames.name(draft), 0L));
        }
    }

    Stream<String> names() {
        return files.keySet().stream().map(FileNames::name);
    }

    String location() {
        return folder.location();
    }

    FolderHistory history() {
        return new FolderHistory(
                folder,
                files.keySet().stream()
                        .filter(FileNames::isTableMetadata)
                        .map(this::location)
                        .toList());
    }

    private String location(String path) {
        return folder.location() + "/" + path;
    }

    private boolean isHome(OwnedFolders.Root root) {
        return root.folder().equals(folder.location());
    }

    /** Returns the paths of the files with these names, and the folder's own if none of the roots is in it. */
    Set<String> paths(Set<String> names, List<OwnedFolders.Root> roots) {
        Set<String> paths = new TreeSet<>(files.keySet());
        paths.removeIf(path -> !names.contains(FileNames.name(path)));
        if (paths.size() == files.size() && roots.stream().noneMatch(this::isHome)) {
            paths.add(ITSELF);
        }
        return paths;
    }

    /**
     * Deletes the unused files whose grace period has passed, and records the others for a later run.
     *
     * @param unused the paths that no table refers to
     * @param free those of them that no retired state refers to either
     * @param fresh the time and version to record for the paths that no earlier run found
     */
    void settle(UpkeepRun run, Set<String> unused, Set<String> free, Finding fresh) {
        Set<String> deletable = new TreeSet<>();
        due.forEach(finding -> finding.paths().stream().filter(free::contains).forEach(deletable::add));
        boolean emptied = deletable.remove(ITSELF) && deletable.size() == files.size();
        Set<String> waiting = new TreeSet<>(unused);
        waiting.removeAll(deletable);

        if (!run.request().dryRun()) {
            DeletionProof unreached = DeletionProof.that(
                    file -> free.contains(file.substring(location(ITSELF).length())), "a table refers to it");
            DeletionGuard.delete(
                    volume,
                    deletable.stream().map(this::location).toList(),
                    DeletionProof.within(folder.location()).and(ownership).and(unreached));
            if (emptied) {
                volume.prune(folder.location());
            }
        }
        deletable.forEach(path -> counts.count(1, 0, files.getOrDefault(path, 0L)));
        long count = waiting.stream().filter(files::containsKey).count();
        if (count > 0) {
            counts.note(count + (count == 1 ? " unused file waits" : " unused files wait") + " for the grace period");
        } else if (!history().lastOfOthers().isEmpty()) {
            counts.note("The files of commits that another copy of the lakehouse made are kept. "
                    + LakehouseIdentity.REMEDY);
        }
        if (!run.request().dryRun() && !(waiting.isEmpty() && folder.findings().isEmpty())) {
            run.commit(transaction -> record(transaction.tables().folders(), emptied, waiting, fresh));
        }
    }

    private void record(OwnedFolders owned, boolean emptied, Set<String> waiting, Finding fresh) {
        Optional<Folder> stored = owned.folder(folder.location());
        if (emptied) {
            stored.ifPresent(owned::forget);
        } else {
            stored.map(old -> old.withFindings(merged(old.findings(), waiting, fresh)))
                    .filter(next -> !next.equals(stored.get()))
                    .ifPresent(owned::record);
        }
    }

    /** A path keeps the time at which it was first found unused. */
    private static List<Finding> merged(List<Finding> old, Set<String> waiting, Finding fresh) {
        Set<String> left = new TreeSet<>(waiting);
        List<Finding> findings = new ArrayList<>();
        for (Finding finding : old) {
            List<String> still =
                    finding.paths().stream().filter(waiting::contains).toList();
            still.forEach(left::remove);
            findings.add(new Finding(finding.at(), finding.version(), still));
        }
        findings.add(new Finding(fresh.at(), fresh.version(), List.copyOf(left)));
        findings.removeIf(finding -> finding.paths().isEmpty());
        return findings;
    }
}
