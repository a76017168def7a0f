package dev.firn.dml.internal.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.ownership.OwnedFolders.Finding;
import dev.firn.catalog.spi.ownership.OwnedFolders.Folder;
import dev.firn.catalog.spi.ownership.OwnedFolders.Root;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.KeptTable;
import dev.firn.catalog.spi.upkeep.ImportedFiles;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.catalog.spi.upkeep.ReachableFiles;
import dev.firn.dml.Upkeep.Step;
import dev.firn.volume.spi.DeletionProof;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.io.FileIO;

/**
 * The one place that deletes a table's files. A file goes when all of this holds:
 *
 * <ol>
 *   <li>It is in a folder that this lakehouse's {@link LakehouseIdentity} owns, and has one of Firn's names.
 *   <li>A run at least a grace period ago found it unused.
 *   <li>The transactions that had begun by then are fenced off, so whoever wrote it can no longer commit it.
 *   <li>In a view taken after that fence, no table refers to it, be it a clone or a dropped one; nor does a state that
 *       was retired within the grace period, and that a reader may still be in.
 * </ol>
 *
 * Pins and Time Travel keep snapshots in their tables, and so need no rule here. A table may refer to files in any
 * volume, so if one cannot be read, nothing is deleted. Nothing is deleted either once a folder has commits that the metastore lacks.
 */
final class OrphanFileRemoval {
    private final UpkeepRun run;
    private final Clock clock;
    private final List<StepCounts> allCounts = new ArrayList<>();

    /**
     * The metadata files from which every needed file can be reached, in one view of the metastore.
     *
     * @param registered those of tables that were registered by a metadata file, whose files another engine may delete
     * @param lastCommits by folder
     */
    private record Roots(
            List<Root> current,
            List<Root> retired,
            List<Root> registered,
            Map<String, Long> lastCommits,
            FolderVolumes volumes,
            Finding found) {}

    OrphanFileRemoval(UpkeepRun run) {
        this.run = run;
        this.clock = run.catalog().clock();
    }

    /** Sweeps the folders of some tables, or else every folder. */
    List<StepCounts> run(Optional<List<CatalogObject<?>>> tables) {
        StepCounts overall = new StepCounts("The lakehouse", Step.REMOVE_ORPHAN_FILES);
        if (!overall.attempt(() -> sweep(tables))) {
            allCounts.add(overall);
        }
        return allCounts;
    }

    private void sweep(Optional<List<CatalogObject<?>>> tables) {
        if (!run.request().dryRun()) {
            run.commit(transaction -> forgetExpired(transaction, tables.isEmpty()));
        }
        List<FolderSweep> folders = folders(tables);
        OptionalLong fence = folders.stream()
                .flatMap(folder -> folder.due().stream())
                .mapToLong(Finding::version)
                .max();
        if (fence.isPresent() && !run.request().dryRun()) {
            run.commit(transaction -> OrphanGracePeriod.of(transaction).fence(fence.getAsLong()));
        }
        List<FolderSweep> listed = new ArrayList<>();
        for (FolderSweep folder : folders) {
            run.checkActive();
            if (folder.counts().attempt(folder::list)) {
                listed.add(folder);
            }
        }
        if (!listed.isEmpty()) {
            settle(listed);
        }
    }

    /** Forgets what is past its time: retired states, pins and, if asked, dropped objects. */
    private void forgetExpired(Transaction transaction, boolean dropped) {
        Instant now = clock.instant();
        OwnedFolders owned = transaction.tables().folders();
        owned.retired().stream()
                .filter(retired -> OrphanGracePeriod.hasPassed(retired.at(), now))
                .forEach(owned::forget);
        if (dropped) {
            for (KeptTable table : transaction.tables().dropped().forgetExpired()) {
                owned.retire(table.owner().id(), new Root(table.volume().id(), table.metadataLocation()));
            }
        }
        Pins pins = Pins.of(transaction);
        pins.all().stream()
                .filter(pin -> pins.hasEnded(pin, now))
                .forEach(pin -> pins.release(pin.holder(), pin.table()));
    }

    private List<FolderSweep> folders(Optional<List<CatalogObject<?>>> tables) {
        try (Transaction transaction = run.begin()) {
            Optional<Set<String>> ids =
                    tables.map(some -> some.stream().map(CatalogObject::id).collect(Collectors.toSet()));
            Map<String, String> names = new HashMap<>();
            for (KeptTable table : transaction.tables().dropped().kept()) {
                if (table.keptUntil().isEmpty()
                        && ids.map(some -> some.contains(table.owner().id())).orElse(true)) {
                    Root root = new Root(table.volume().id(), table.metadataLocation());
                    names.put(root.folder(), table.owner().name().toString());
                }
            }
            FolderVolumes volumes = new FolderVolumes(transaction, run.catalog().volumes());
            LakehouseIdentity identity = LakehouseIdentity.of(transaction.staging());
            List<FolderSweep> sweeps = new ArrayList<>();
            for (Folder folder : transaction.tables().folders().folders()) {
                if (ids.isEmpty() || names.containsKey(folder.location())) {
                    volumes.writable(folder).ifPresent(volume -> {
                        StepCounts counts = new StepCounts(
                                names.getOrDefault(folder.location(), folder.location()), Step.REMOVE_ORPHAN_FILES);
                        allCounts.add(counts);
                        DeletionProof ownership = identity.ownership(folder.owner());
                        ownership
                                .doubt(folder.location())
                                .ifPresentOrElse(
                                        doubt -> counts.note(
                                                "Every file is kept, as " + doubt + ". " + LakehouseIdentity.REMEDY),
                                        () -> sweeps.add(
                                                new FolderSweep(folder, volume, ownership, counts, clock.instant())));
                    });
                }
            }
            return sweeps;
        }
    }

    /** Compares file names, and not locations: a location can be spelled in several ways, and Firn's file names are unique. */
    private void settle(List<FolderSweep> folders) {
        Roots roots = roots();
        run.catalog().requireWholeMetastore();
        folders.forEach(folder -> requireNotDiverged(folder, roots));
        Set<String> names = folders.stream().flatMap(FolderSweep::names).collect(Collectors.toCollection(HashSet::new));
        ReachableFiles reachable = new ReachableFiles(location -> names.remove(FileNames.name(location)));
        removeReachable(names, roots.current(), roots, reachable::walk);
        removeReachable(names, roots.registered(), roots, reachable::walkWhatIsLeft);
        if (!names.isEmpty()) {
            walkExternalCatalogs(reachable, names);
        }
        for (FolderSweep folder : folders) {
            folder.history()
                    .lastOfOthers()
                    .forEach(file ->
                            reachable.walkWhatIsLeft(file, folder.volume().io()));
        }
        Set<String> unused = Set.copyOf(names);
        removeReachable(names, roots.retired(), roots, reachable::walk);
        for (FolderSweep folder : folders) {
            run.checkActive();
            folder.counts()
                    .attempt(() -> folder.settle(
                            run,
                            folder.paths(unused, roots.current()),
                            folder.paths(names, roots.current()),
                            roots.found()));
        }
    }

    private void walkExternalCatalogs(ReachableFiles reachable, Set<String> names) {
        try (Transaction transaction = run.begin()) {
            for (IcebergTable table : ImportedFiles.inOwnFolders(transaction, run::checkActive)) {
                names.remove(FileNames.name(table.metadataLocation()));
                reachable.walkWhatIsLeft(table.metadata(), table.io());
            }
        }
    }

    /** The lakehouse disowns all its folders, since the unknown commits could not be found again once the table is dropped. */
    private void requireNotDiverged(FolderSweep folder, Roots roots) {
        run.checkActive();
        Optional<Long> known = Optional.ofNullable(roots.lastCommits().get(folder.location()));
        if (!folder.history().hasDiverged(known, folder.volume().io())) {
            return;
        }
        if (!run.request().dryRun()) {
            run.commit(transaction -> transaction.tables().folders().disownAll());
        }
        throw ErrorCode.INVALID_STATE
                .error("The folder " + folder.location()
                        + " holds commits that this lakehouse does not know, so it deletes no file")
                .withRemedy(LakehouseIdentity.REMEDY);
    }

    /** The view is taken after the fence and after the listing, which the class's rules depend on. */
    private Roots roots() {
        try (Transaction transaction = run.begin()) {
            OwnedFolders owned = transaction.tables().folders();
            Finding found = new Finding(clock.instant(), owned.version(), List.of());
            List<Root> current = transaction.tables().dropped().roots();
            List<Root> retired = new ArrayList<>();
            List<Root> registered = new ArrayList<>(ImportedFiles.givenByFile(transaction.staging()));
            for (OwnedFolders.Retired state : owned.retired()) {
                if (state.isLent() && owned.folder(state.root().folder()).isEmpty()) {
                    registered.add(state.root());
                } else if (!OrphanGracePeriod.hasPassed(state.at(), found.at())) {
                    retired.add(state.root());
                }
            }
            return new Roots(
                    current,
                    retired,
                    registered,
                    owned.lastCommits(current),
                    new FolderVolumes(transaction, run.catalog().volumes()),
                    found);
        }
    }

    private void removeReachable(Set<String> names, List<Root> some, Roots roots, BiConsumer<String, FileIO> walk) {
        for (Root root : some) {
            run.checkActive();
            if (!names.isEmpty()) {
                walk.accept(
                        root.metadataLocation(), roots.volumes().readable(root).io());
            }
        }
    }
}
