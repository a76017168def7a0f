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
 * volume, so if one cannot be read, nothing is deleted. Nor is anything once a folder shows that the metastore is behind.
 */
final class OrphanFileRemoval {
    private final UpkeepRun run;
    private final Clock clock;
    private final List<StepCounts> tallies = new ArrayList<>();

    /**
     * The metadata files that keep others, as one view shows them.
     *
     * @param foreign those of tables that are given by a file, which others may keep up
     * @param lastCommits by folder
     */
    private record Roots(
            List<Root> current,
            List<Root> retired,
            List<Root> foreign,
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
            tallies.add(overall);
        }
        return tallies;
    }

    private void sweep(Optional<List<CatalogObject<?>>> tables) {
        if (!run.request().dryRun()) {
            run.commit(transaction -> letGo(transaction, tables.isEmpty()));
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
            run.carryOn();
            if (folder.tally().attempt(folder::list)) {
                listed.add(folder);
            }
        }
        if (!listed.isEmpty()) {
            settle(listed);
        }
    }

    /** Forgets what is past its time: retired states, pins and, if asked, dropped objects. */
    private void letGo(Transaction transaction, boolean dropped) {
        Instant now = clock.instant();
        OwnedFolders footprint = transaction.tables().folders();
        footprint.retired().stream()
                .filter(retired -> OrphanGracePeriod.hasPassed(retired.at(), now))
                .forEach(footprint::forget);
        if (dropped) {
            for (KeptTable table : transaction.tables().dropped().forgetExpired()) {
                footprint.retire(table.owner().id(), new Root(table.volume().id(), table.metadataLocation()));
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
                        StepCounts tally = new StepCounts(
                                names.getOrDefault(folder.location(), folder.location()), Step.REMOVE_ORPHAN_FILES);
                        tallies.add(tally);
                        DeletionProof ownership = identity.ownership(folder.owner());
                        ownership
                                .doubt(folder.location())
                                .ifPresentOrElse(
                                        doubt -> tally.note(
                                                "Every file is kept, as " + doubt + ". " + LakehouseIdentity.REMEDY),
                                        () -> sweeps.add(
                                                new FolderSweep(folder, volume, ownership, tally, clock.instant())));
                    });
                }
            }
            return sweeps;
        }
    }

    /** It goes by names and not by locations, as one file can be spelt in several ways, and Firn's names are unique. */
    private void settle(List<FolderSweep> folders) {
        Roots roots = roots();
        run.catalog().requireWholeMetastore();
        folders.forEach(folder -> requireNotDiverged(folder, roots));
        Set<String> names = folders.stream().flatMap(FolderSweep::names).collect(Collectors.toCollection(HashSet::new));
        ReachableFiles reachable = new ReachableFiles(location -> names.remove(FileNames.name(location)));
        strikeOut(names, roots.current(), roots, reachable::walk);
        strikeOut(names, roots.foreign(), roots, reachable::walkWhatIsLeft);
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
        strikeOut(names, roots.retired(), roots, reachable::walk);
        for (FolderSweep folder : folders) {
            run.carryOn();
            folder.tally()
                    .attempt(() -> folder.settle(
                            run,
                            folder.paths(unused, roots.current()),
                            folder.paths(names, roots.current()),
                            roots.found()));
        }
    }

    private void walkExternalCatalogs(ReachableFiles reachable, Set<String> names) {
        try (Transaction transaction = run.begin()) {
            for (IcebergTable table : ImportedFiles.inOwnFolders(transaction, run::carryOn)) {
                names.remove(FileNames.name(table.metadataLocation()));
                reachable.walkWhatIsLeft(table.metadata(), table.io());
            }
        }
    }

    /** The folders are given up for good, as the evidence goes when the table does. */
    private void requireNotDiverged(FolderSweep folder, Roots roots) {
        run.carryOn();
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

    /** The view is taken after the fence and after the listing, and the rules above rest on both. */
    private Roots roots() {
        try (Transaction transaction = run.begin()) {
            OwnedFolders footprint = transaction.tables().folders();
            Finding found = new Finding(clock.instant(), footprint.version(), List.of());
            List<Root> current = transaction.tables().dropped().roots();
            List<Root> retired = new ArrayList<>();
            List<Root> foreign = new ArrayList<>(ImportedFiles.givenByFile(transaction.staging()));
            for (OwnedFolders.Retired state : footprint.retired()) {
                if (state.isLent() && footprint.folder(state.root().folder()).isEmpty()) {
                    foreign.add(state.root());
                } else if (!OrphanGracePeriod.hasPassed(state.at(), found.at())) {
                    retired.add(state.root());
                }
            }
            return new Roots(
                    current,
                    retired,
                    foreign,
                    footprint.lastCommits(current),
                    new FolderVolumes(transaction, run.catalog().volumes()),
                    found);
        }
    }

    private void strikeOut(Set<String> names, List<Root> some, Roots roots, BiConsumer<String, FileIO> walk) {
        for (Root root : some) {
            run.carryOn();
            if (!names.isEmpty()) {
                walk.accept(
                        root.metadataLocation(), roots.volumes().readable(root).io());
            }
        }
    }
}
