package dev.firn.catalog.internal.metastore.bucket;

import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.metastore.Metastore.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * What the log adds up to at one commit. It never changes. Every process folds the log at the same numbers and in the
 * same way, so a checkpoint only saves work: none has to exist.
 */
final class State {
    /** The commits from one checkpoint to the next. It is part of the storage format. */
    static final int INTERVAL = 64;

    static final State EMPTY = of(new Checkpoint(0, List.of(), List.of(), List.of()));

    private static final int REMEMBERED_COMMITS = 1024;

    private final long version;
    private final NavigableMap<String, Entry> folded;
    private final NavigableMap<String, Optional<Entry>> changed;
    private final List<Segment> segments;
    private final List<Commit.Event> events;
    private final List<String> ids;

    /**
     * A state as it is stored.
     *
     * @param ids of the latest commits, oldest first
     */
    record Checkpoint(long version, List<Entry> entries, List<Segment> segments, List<String> ids) {}

    private State(
            long version,
            NavigableMap<String, Entry> folded,
            NavigableMap<String, Optional<Entry>> changed,
            List<Segment> segments,
            List<Commit.Event> events,
            List<String> ids) {
        this.version = version;
        this.folded = folded;
        this.changed = changed;
        this.segments = segments;
        this.events = events;
        this.ids = ids;
    }

    static State of(Checkpoint checkpoint) {
        NavigableMap<String, Entry> entries = new TreeMap<>();
        checkpoint.entries().forEach(entry -> entries.put(entry.key(), entry));
        return new State(
                checkpoint.version(), entries, new TreeMap<>(), checkpoint.segments(), List.of(), checkpoint.ids());
    }

    /** Returns the state after the next commit. */
    State plus(Commit commit) {
        long next = version + 1;
        NavigableMap<String, Optional<Entry>> nowChanged = new TreeMap<>(changed);
        commit.deletes().forEach(key -> nowChanged.put(key, Optional.empty()));
        commit.puts().forEach((key, value) -> nowChanged.put(key, Optional.of(new Entry(key, next, value))));
        List<String> nowIds = new ArrayList<>(ids.subList(Math.max(ids.size() - REMEMBERED_COMMITS, 0), ids.size()));
        nowIds.add(commit.id());
        State state = new State(next, folded, nowChanged, segments, eventsWith(commit), nowIds);
        return state.isCheckpoint() ? state.fold() : state;
    }

    private State fold() {
        long now = events.stream().mapToLong(Commit.Event::at).max().orElse(Long.MIN_VALUE);
        List<Segment> kept = Stream.concat(segments.stream(), Stream.of(Segment.of(version, events)))
                .filter(segment -> segment.mayHold("", now))
                .toList();
        return new State(version, starting(""), new TreeMap<>(), kept, List.of(), ids);
    }

    boolean isCheckpoint() {
        return version % INTERVAL == 0;
    }

    Checkpoint checkpoint() {
        return new Checkpoint(version, List.copyOf(folded.values()), segments, ids);
    }

    long version() {
        return version;
    }

    String lastId() {
        return ids.isEmpty() ? "" : ids.get(ids.size() - 1);
    }

    /** Returns the id of the commit with a number, if it is among the latest. */
    Optional<String> id(long number) {
        long index = ids.size() - 1 - (version - number);
        return index >= 0 && index < ids.size() ? Optional.of(ids.get((int) index)) : Optional.empty();
    }

    boolean remembers(String id) {
        return ids.contains(id);
    }

    Optional<Entry> get(String key) {
        return changed.getOrDefault(key, Optional.ofNullable(folded.get(key)));
    }

    /** Returns the entries whose keys start with a prefix. */
    NavigableMap<String, Entry> starting(String prefix) {
        NavigableMap<String, Entry> found = new TreeMap<>();
        starting(prefix, folded).forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        starting(prefix, changed)
                .forEach(change -> found.compute(
                        change.getKey(), (key, old) -> change.getValue().orElse(null)));
        return found;
    }

    private static <T> Stream<Map.Entry<String, T>> starting(String prefix, NavigableMap<String, T> map) {
        // A stream over the tail itself would first count it.
        return StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(
                                map.tailMap(prefix).entrySet().iterator(), Spliterator.ORDERED),
                        false)
                .takeWhile(entry -> entry.getKey().startsWith(prefix));
    }

    /** Returns the stretches of the log, up to the last checkpoint, that still have events, oldest first. */
    List<Segment> segments() {
        return segments;
    }

    /** Returns the events since the last checkpoint. */
    List<Commit.Event> events() {
        return events;
    }

    /** Returns the events since the last checkpoint, and then those of the next commit. */
    List<Commit.Event> eventsWith(Commit next) {
        return Lists.concat(events, next.events());
    }
}
