package dev.firn.external.internal.load;

import dev.firn.api.Name;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.ancestry.Ancestry;
import dev.firn.catalog.spi.ancestry.LoadedFiles;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Converted;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Entry;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.external.internal.read.Rejection;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The files that have been loaded into one table. The history commits with their rows, so that each file loads once. A
 * load counts until TRUNCATE clears it or a rollback undoes it.
 */
public final class LoadHistory {
    static final History.Topic<Event> LOADS = new History.Topic<>("copy", Event.class, Duration.ofDays(64));
    static final History.Topic<Rejected> REJECTED =
            new History.Topic<>("copy-rejected", Rejected.class, Duration.ofDays(14));

    /** How many loads of one location are remembered. */
    private static final int MAX_LOADS = 100;

    /** From so many files on, one scan of the metastore is quicker than asking for each. */
    private static final int MANY = 2000;

    private final CatalogObject<?> owner;
    private final StatementContext context;
    private final LoadedFiles files;
    private final Map<String, List<Load>> loads = new HashMap<>();
    private @Nullable State state;

    /**
     * One attempt to load a file, as reports show it.
     *
     * @param generation for {@link Format1LoadHistory}, as is the checksum
     * @param outcome with the first of its rejections only
     * @param sources what the load read; format 1 did not record it
     */
    record Event(
            StoredFile file,
            String name,
            Optional<String> generation,
            Optional<String> checksum,
            Instant at,
            String queryId,
            Name table,
            Optional<Name> pipe,
            FileLoad outcome,
            Optional<List<ValueSource>> sources) {}

    /** The bad records of one attempt. */
    record Rejected(String queryId, List<Rejection> records, Optional<List<ValueSource>> sources) {}

    /** The state of the table's history as a whole, with any entries of storage format 1 that are still to be converted. */
    private record State(
            Ancestry ancestry,
            long generation,
            Optional<Instant> expiredBefore,
            Optional<Map<String, Entry>> unconverted) {}

    LoadHistory(CatalogObject<?> owner, StatementContext context) {
        this.owner = owner;
        this.context = context;
        this.files = LoadedFiles.of(context.transaction());
    }

    /** Announces the files that the caller will look up, so that many can be read in one scan of the metastore. */
    public void expect(List<StoredFile> wanted) {
        if (wanted.size() >= MANY && state().unconverted().isEmpty()) {
            String prefix = wanted.stream()
                    .map(StoredFile::location)
                    .reduce(LoadHistory::commonStart)
                    .orElseThrow();
            wanted.forEach(file -> loads.put(file.location(), List.of()));
            files.below(owner, prefix).forEach(entry -> loads.replace(entry.location(), entry.loads()));
        }
    }

    private static String commonStart(String one, String other) {
        int end = 0;
        while (end < Math.min(one.length(), other.length()) && one.charAt(end) == other.charAt(end)) {
            end++;
        }
        return one.substring(0, end);
    }

    /**
     * Returns the last load of this version of a file, in whole or in part, by a COPY or by a pipe.
     *
     * @param truncatedToo whether to include the loads that TRUNCATE has cleared
     */
    public Optional<Load> find(StoredFile file, boolean truncatedToo) {
        List<Load> sameSize = counting(file, truncatedToo)
                .filter(load -> load.size() == file.size())
                .toList();
        Optional<Load> untouched = last(sameSize.stream()
                .filter(load -> load.etag().equals(file.etag())
                        && load.local()
                                .filter(local -> LocalContent.changed(file).isAfter(local.changed()))
                                .isEmpty()));
        if (untouched.isPresent() || sameSize.isEmpty() || !LocalContent.isLocal(file)) {
            return untouched;
        }
        String checksum = LocalContent.checksum(file, file.size());
        return last(sameSize.stream().filter(load -> hasChecksum(load, checksum)));
    }

    /** Returns the last load of a local file, if the file has only grown since. */
    public Optional<Load> findStart(StoredFile file, boolean truncatedToo) {
        return last(counting(file, truncatedToo))
                .filter(load -> load.local().isPresent()
                        && load.size() < file.size()
                        && hasChecksum(load, LocalContent.checksum(file, load.size())));
    }

    /** Returns the snapshots of the loads that read a file beyond a record; nothing if one of those snapshots has expired. */
    Optional<List<Snapshot>> snapshotsPast(StoredFile file, long record) {
        IcebergTable table = context.transaction().tables().load(owner);
        List<Optional<Snapshot>> snapshots = counting(file, true)
                .filter(load -> load.records() > record)
                .map(load -> Ancestries.of(context.transaction()).snapshot(table, load.mark()))
                .toList();
        return snapshots.contains(Optional.<Snapshot>empty())
                ? Optional.empty()
                : Optional.of(snapshots.stream().flatMap(Optional::stream).toList());
    }

    private static boolean hasChecksum(Load load, String checksum) {
        return load.local().filter(local -> local.checksum().equals(checksum)).isPresent();
    }

    /** Tells whether it is certain that no rollback has taken a load back. */
    public boolean isWhole() {
        return state().ancestry().isWhole();
    }

    /** Tells whether a version of a file was loaded, and a rollback has taken that back. */
    public boolean wasTakenBack(String location, String etag) {
        List<Load> all = loads(location);
        List<Load> same = all.stream().filter(load -> load.etag().equals(etag)).toList();
        return !all.isEmpty()
                && (same.isEmpty() ? all : same)
                        .stream().noneMatch(load -> state().ancestry().holds(load.mark()));
    }

    /** Tells whether a file may have been loaded under format 1, so long ago that the history had lost it. */
    boolean isUncertain(StoredFile file) {
        return state().generation() == 0
                && state().expiredBefore().filter(file.modified()::isBefore).isPresent()
                && loads(file.location()).isEmpty();
    }

    private Stream<Load> counting(StoredFile file, boolean truncatedToo) {
        State now = state();
        return loads(file.location()).stream()
                .filter(load -> now.ancestry().holds(load.mark())
                        && (truncatedToo
                                || (load.generation() == now.generation()
                                        && load.truncated()
                                                .filter(now.ancestry()::holds)
                                                .isEmpty())));
    }

    private static Optional<Load> last(Stream<Load> some) {
        return some.reduce((earlier, later) -> later);
    }

    private List<Load> loads(String location) {
        Optional<Map<String, Entry>> unconverted = state().unconverted();
        return loads.computeIfAbsent(
                location,
                unused -> files.find(owner, location)
                        .or(() -> unconverted.map(entries -> entries.get(location)))
                        .map(Entry::loads)
                        .orElse(List.of()));
    }

    private State state() {
        if (state == null) {
            IcebergTable table = context.transaction().tables().load(owner);
            Ancestry ancestry = Ancestries.of(context.transaction()).ancestry(table);
            Optional<Converted> converted = files.converted(owner);
            Optional<Format1LoadHistory> old = Optional.of(files.slots(owner))
                    .filter(slots -> converted.isEmpty() && !(slots.isEmpty() && ancestry.isWhole()))
                    .map(slots -> new Format1LoadHistory(slots, table, context));
            state = new State(
                    ancestry,
                    files.generations().current(owner, ancestry),
                    converted
                            .flatMap(Converted::expiredBefore)
                            .or(() -> old.flatMap(Format1LoadHistory::expiredBefore)),
                    old.map(Format1LoadHistory::entries));
        }
        return state;
    }

    /** Stages the history of format 1 in a form that does not expire, if the table still has one. */
    void convert() {
        State now = state();
        now.unconverted().ifPresent(entries -> {
            files.convert(
                    owner,
                    entries.values().stream()
                            .filter(entry -> files.find(owner, entry.location()).isEmpty())
                            .toList(),
                    new Converted(now.expiredBefore()));
            state = new State(now.ancestry(), now.generation(), now.expiredBefore(), Optional.empty());
        });
    }

    /**
     * Records the load of a file whose rows have just been staged. Of two transactions that load one file, the second to commit
     * conflicts.
     *
     * @param open whether a program may still be writing it
     */
    void add(StoredFile file, FileLoad outcome, boolean open, Ancestry.Mark mark) {
        List<Load> all = new ArrayList<>(loads(file.location()));
        if (all.size() > counting(file, false).count()) {
            Ancestries.of(context.transaction()).requireNoRollback(owner);
        }
        all.add(new Load(
                file.size(),
                file.etag(),
                Optional.of(file)
                        .filter(LocalContent::isLocal)
                        .map(local -> new LoadedFiles.Local(
                                LocalContent.checksum(file, file.size()), LocalContent.changed(file), open)),
                outcome.rowsParsed(),
                outcome.errorsSeen(),
                state().generation(),
                mark,
                Optional.empty()));
        files.generations().requireCurrent(owner);
        files.put(owner, new Entry(file.location(), all.subList(Math.max(0, all.size() - MAX_LOADS), all.size())));
    }

    /** Forgets what has been read, as the table has changed. */
    void reset() {
        state = null;
        loads.clear();
    }

    /** Stages the outcome for a file, for the reports to show. */
    public void report(StoredFile file, String name, FileLoad outcome, Optional<Name> pipe) {
        FileLoad brief = new FileLoad(
                outcome.file(),
                outcome.status(),
                outcome.rowsParsed(),
                outcome.rowsLoaded(),
                outcome.errorLimit(),
                outcome.errorsSeen(),
                outcome.firstError().stream().toList(),
                List.of());
        Optional<List<ValueSource>> sources = Optional.of(context.reads().all());
        History history = context.transaction().history();
        history.append(
                LOADS,
                owner.id(),
                new Event(
                        file,
                        name,
                        Optional.empty(),
                        Optional.empty(),
                        context.now(),
                        context.queryId(),
                        owner.name(),
                        pipe,
                        brief,
                        sources));
        if (!outcome.rejections().isEmpty()) {
            history.append(REJECTED, owner.id(), new Rejected(context.queryId(), outcome.rejections(), sources));
        }
    }
}
