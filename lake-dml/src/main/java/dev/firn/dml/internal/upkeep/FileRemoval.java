package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.table.KeptTable;
import dev.firn.catalog.internal.upkeep.Footprint;
import dev.firn.catalog.internal.upkeep.Footprint.Finding;
import dev.firn.catalog.internal.upkeep.Footprint.Folder;
import dev.firn.catalog.internal.upkeep.Footprint.Root;
import dev.firn.catalog.internal.upkeep.Grace;
import dev.firn.catalog.internal.upkeep.Pins;
import dev.firn.dml.Upkeep.Step;
import dev.firn.volume.internal.Volume;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The one place that deletes a table's files. A file goes when all of this holds:
 *
 * <ol>
 *   <li>It is in a folder that this lakehouse made, and has one of Firn's names.
 *   <li>A run at least a grace period ago found it unused.
 *   <li>The transactions that had begun by then are fenced off, so whoever wrote it can no longer commit it.
 *   <li>In a view taken after that fence, no table refers to it, be it a clone or a dropped one; nor does a state that
 *       was retired within the grace period, and that a reader may still be in.
 * </ol>
 *
 * Pins and Time Travel keep snapshots in their tables, and so need no rule here. A clone is in its source's volume, so
 * volumes are swept one by one, and if anything in one cannot be read, nothing in it is deleted.
 */
final class FileRemoval {
    private final UpkeepRun run;
    private final Clock clock;
    private final List<Tally> tallies = new ArrayList<>();

    /** The metadata files that keep others, as one view shows them, with the volumes that they can be read through. */
    private record Roots(List<Root> current, List<Root> retired, Map<String, Volume> volumes, Finding found) {}

    FileRemoval(UpkeepRun run) {
        this.run = run;
        this.clock = run.catalog().clock();
    }

    /** Sweeps the folders of some tables, or else every folder. */
    List<Tally> run(Optional<List<CatalogObject<?>>> tables) {
        Tally overall = new Tally("The lakehouse", Step.REMOVE_ORPHAN_FILES);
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
            run.commit(transaction -> transaction.grace().fence(fence.getAsLong()));
        }
        Map<String, List<FolderSweep>> byVolume = new TreeMap<>();
        for (FolderSweep folder : folders) {
            run.carryOn();
            if (folder.tally().attempt(folder::list)) {
                byVolume.computeIfAbsent(folder.volume().root(), url -> new ArrayList<>())
                        .add(folder);
            }
        }
        byVolume.values().forEach(this::sweepVolume);
    }

    /** Forgets what is past its time: retired states, pins and, if asked, dropped objects. */
    private void letGo(Transaction transaction, boolean dropped) {
        Instant now = clock.instant();
        Footprint footprint = transaction.footprint();
        footprint.retired().stream()
                .filter(retired -> Grace.hasPassed(retired.at(), now))
                .forEach(footprint::forget);
        if (dropped) {
            for (KeptTable table : transaction.dropped().forgetExpired()) {
                footprint.retire(table.owner().id(), new Root(table.volume().id(), table.metadataLocation()));
            }
        }
        Pins pins = transaction.pins();
        pins.all().stream()
                .filter(pin -> pins.hasEnded(pin, now))
                .forEach(pin -> pins.release(pin.holder(), pin.table()));
    }

    private List<FolderSweep> folders(Optional<List<CatalogObject<?>>> tables) {
        try (Transaction transaction = run.begin()) {
            Optional<Set<String>> ids =
                    tables.map(some -> some.stream().map(CatalogObject::id).collect(Collectors.toSet()));
            Map<String, String> names = new HashMap<>();
            for (KeptTable table : transaction.dropped().kept()) {
                if (table.keptUntil().isEmpty()
                        && ids.map(some -> some.contains(table.owner().id())).orElse(true)) {
                    Root root = new Root(table.volume().id(), table.metadataLocation());
                    names.put(root.folder(), table.owner().name().toString());
                }
            }
            List<CatalogObject<Kinds.ExternalVolume>> volumes =
                    transaction.objects().list(Kinds.EXTERNAL_VOLUME);
            List<FolderSweep> sweeps = new ArrayList<>();
            for (Folder folder : transaction.footprint().folders()) {
                if (ids.isEmpty() || names.containsKey(folder.location())) {
                    writableVolume(folder, volumes).ifPresent(volume -> {
                        Tally tally = new Tally(
                                names.getOrDefault(folder.location(), folder.location()), Step.REMOVE_ORPHAN_FILES);
                        tallies.add(tally);
                        sweeps.add(new FolderSweep(folder, volume, tally, clock.instant()));
                    });
                }
            }
            return sweeps;
        }
    }

    /** Returns the folder's own volume or, if that was dropped, another at the same place. */
    private Optional<Volume> writableVolume(Folder folder, List<CatalogObject<Kinds.ExternalVolume>> volumes) {
        return volumes.stream()
                .filter(volume -> volume.definition().active().url().equals(folder.volumeUrl()))
                .max(Comparator.comparing(volume -> volume.id().equals(folder.volumeId())))
                .filter(volume -> volume.definition().allowWrites())
                .map(this::open);
    }

    private Volume open(CatalogObject<Kinds.ExternalVolume> volume) {
        return run.catalog().volumes().open(volume.definition().active());
    }

    private void sweepVolume(List<FolderSweep> folders) {
        Volume volume = folders.get(0).volume();
        Tally overall = new Tally(volume.root(), Step.REMOVE_ORPHAN_FILES);
        boolean done = overall.attempt(() -> {
            Roots roots = roots(volume);
            Unreached unreached =
                    new Unreached(folders.stream().flatMap(FolderSweep::names).collect(Collectors.toSet()));
            Set<String> unused = strikeOut(unreached, roots.current(), roots, volume);
            Set<String> free = strikeOut(unreached, roots.retired(), roots, volume);
            folders.forEach(folder -> folder.checkNotBehind(roots.current()));
            for (FolderSweep folder : folders) {
                run.carryOn();
                folder.tally()
                        .attempt(() -> folder.settle(
                                run,
                                folder.paths(unused, roots.current()),
                                folder.paths(free, roots.current()),
                                roots.found()));
            }
        });
        if (!done) {
            tallies.add(overall);
        }
    }

    /** The view is taken after the fence and after the listing, and the rules above rest on both. */
    private Roots roots(Volume volume) {
        try (Transaction transaction = run.begin()) {
            Footprint footprint = transaction.footprint();
            Finding found = new Finding(clock.instant(), footprint.version(), List.of());
            Predicate<Root> inVolume = root -> root.metadataLocation().startsWith(volume.root());
            return new Roots(
                    transaction.dropped().roots().stream().filter(inVolume).toList(),
                    footprint.retired().stream()
                            .filter(retired -> !Grace.hasPassed(retired.at(), found.at()))
                            .map(Footprint.Retired::root)
                            .filter(inVolume)
                            .toList(),
                    transaction.objects().list(Kinds.EXTERNAL_VOLUME).stream()
                            .collect(Collectors.toMap(CatalogObject::id, this::open)),
                    found);
        }
    }

    private Set<String> strikeOut(Unreached unreached, List<Root> some, Roots roots, Volume fallback) {
        for (Root root : some) {
            run.carryOn();
            unreached.strikeOut(
                    root.metadataLocation(),
                    roots.volumes().getOrDefault(root.volumeId(), fallback).io());
        }
        return unreached.names();
    }
}
