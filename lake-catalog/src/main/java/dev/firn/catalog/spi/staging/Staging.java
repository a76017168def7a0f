package dev.firn.catalog.spi.staging;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of the metastore with one transaction's writes laid over it, and the conditions under which they may commit.
 * Writing a key makes the commit depend on that key not having changed.
 *
 * <p>Every condition has a subject: the words that name it to a user when it fails, such as "Table ORDERS".
 */
public final class Staging implements AutoCloseable {
    private static final int MOST_REMEMBERED = 1000;

    private final Metastore metastore;
    private final StoredJson json;
    private @Nullable View view;
    private long firstVersion = Long.MAX_VALUE;
    private long views;
    private NavigableMap<String, Optional<String>> writes = new TreeMap<>();
    private Map<Condition, String> conditions = new LinkedHashMap<>();
    private List<Change.Append> events = new ArrayList<>();

    /** What was read from the view, by key. A statement asks for the same few objects again and again. */
    private final Map<String, Optional<Versioned<Object>>> remembered = new HashMap<>();

    /**
     * A value that was read.
     *
     * @param version of the committed value; 0 for one that this transaction wrote
     */
    public record Versioned<T>(T value, long version) {}

    public Staging(Metastore metastore, StoredJson json) {
        this.metastore = metastore;
        this.json = json;
    }

    public StoredJson json() {
        return json;
    }

    /** Returns the committed state, which is fixed by the first read after {@link #releaseView}. */
    public View view() {
        if (view == null) {
            view = metastore.view();
            views++;
            firstVersion = Math.min(firstVersion, view.version());
        }
        return view;
    }

    /** Returns a number that changes whenever the view does, so that what is read beside it can be as old as it is. */
    public long viewNumber() {
        view();
        return views;
    }

    /** Returns the version of the first view that was read. */
    public long firstVersion() {
        return firstVersion;
    }

    /** Lets go of the view, so that the next read sees what others have committed since. */
    public void releaseView() {
        View held = view;
        view = null;
        remembered.clear();
        if (held != null) {
            held.close();
        }
    }

    public <T> Optional<T> get(String key, Class<T> type) {
        return versioned(key, type).map(Versioned::value);
    }

    /** Returns a value with its version. Other readers may be given the same value, so it must not be changed. */
    public <T> Optional<Versioned<T>> versioned(String key, Class<T> type) {
        Optional<String> written = writes.get(key);
        if (written != null) {
            return written.map(text -> new Versioned<>(json.read(text, type), 0));
        }
        Optional<Versioned<Object>> read = remembered.get(key);
        if (read == null || (read.isPresent() && !type.isInstance(read.get().value()))) {
            read = view().get(key).map(entry -> new Versioned<>(json.read(entry.value(), type), entry.version()));
            if (remembered.size() >= MOST_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(key, read);
        }
        return read.map(found -> new Versioned<>(type.cast(found.value()), found.version()));
    }

    /** Returns the values whose keys start with a prefix, in key order. */
    public <T> List<T> scan(String prefix, Class<T> type) {
        return List.copyOf(scanByKey(prefix, type).values());
    }

    /** As {@link #scan}, with the key of each value. */
    public <T> Map<String, T> scanByKey(String prefix, Class<T> type) {
        Map<String, Optional<String>> merged = new TreeMap<>();
        view().scan(prefix).forEach(entry -> merged.put(entry.key(), Optional.of(entry.value())));
        writes.tailMap(prefix).entrySet().stream()
                .takeWhile(write -> write.getKey().startsWith(prefix))
                .forEach(write -> merged.put(write.getKey(), write.getValue()));
        Map<String, T> values = new LinkedHashMap<>();
        merged.forEach((key, text) -> text.ifPresent(present -> values.put(key, json.read(present, type))));
        return values;
    }

    /** Returns the values that this transaction has put under a prefix. */
    public <T> List<T> written(String prefix, Class<T> type) {
        return writes.tailMap(prefix).entrySet().stream()
                .takeWhile(write -> write.getKey().startsWith(prefix))
                .flatMap(write -> write.getValue().stream())
                .map(text -> json.read(text, type))
                .toList();
    }

    /** Sets a key in a commit of its own, which stands whatever becomes of the transaction. */
    public void putAtOnce(String key, Object value) {
        send(List.of(), List.of(new Change.Put(key, json.write(value))));
    }

    public void put(String key, Object value, String subject) {
        write(key, Optional.of(json.write(value)), subject);
    }

    public void delete(String key, String subject) {
        write(key, Optional.empty(), subject);
    }

    private void write(String key, Optional<String> value, String subject) {
        if (!writes.containsKey(key)) {
            conditions.put(Condition.AtVersion.asIn(view(), key), subject);
        }
        writes.put(key, value);
    }

    /** Requires that a key is still at the version at which it was read. */
    public void requireVersion(String key, long version, String subject) {
        if (version != 0) {
            conditions.put(new Condition.AtVersion(key, version), subject);
        }
    }

    /** Requires that nobody else has removed a key. */
    public void requirePresent(String key, String subject) {
        if (!writes.containsKey(key)) {
            conditions.put(new Condition.Present(key), subject);
        }
    }

    /** Requires that nobody else has added or changed a key under a prefix. */
    public void requireNothingNewer(String prefix, String subject) {
        conditions.put(new Condition.NothingNewer(prefix, view().version()), subject);
    }

    public void append(String topic, Object event, Instant at, Instant keepUntil) {
        events.add(new Change.Append(topic, json.write(event), at, keepUntil));
    }

    /** Returns the committed events under a topic prefix, then the staged ones. */
    public <T> List<T> history(String topicPrefix, Class<T> type, Instant now) {
        List<String> texts = new ArrayList<>();
        view().history(topicPrefix, now).forEach(event -> texts.add(event.value()));
        events.stream()
                .filter(event -> event.topic().startsWith(topicPrefix))
                .forEach(event -> texts.add(event.value()));
        return texts.stream().map(text -> json.read(text, type)).toList();
    }

    public List<String> writtenKeys() {
        return List.copyOf(writes.keySet());
    }

    public List<Condition> conditions() {
        return List.copyOf(conditions.keySet());
    }

    public List<Change> changes() {
        List<Change> changes = new ArrayList<>();
        writes.forEach((key, value) ->
                changes.add(value.isPresent() ? new Change.Put(key, value.get()) : new Change.Delete(key)));
        changes.addAll(events);
        return changes;
    }

    /** Returns the subject of the first condition that does not hold in the view. */
    public Optional<String> brokenCondition() {
        return conditions.entrySet().stream()
                .filter(condition -> !condition.getKey().holdsIn(view()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Returns the keys that must stay as they were read, and have not. */
    public List<String> overtakenKeys() {
        return conditions.keySet().stream()
                .flatMap(condition -> condition instanceof Condition.AtVersion at && !at.holdsIn(view())
                        ? Stream.of(at.key())
                        : Stream.empty())
                .toList();
    }

    /** Makes one commit to the metastore. If that fails midway, it finds out whether the commit took effect. */
    public Outcome send(List<Condition> required, List<Change> changes) {
        String id = UUID.randomUUID().toString();
        try {
            return metastore.commit(id, required, changes);
        } catch (RuntimeException failure) {
            // The commit may have landed, so nothing is deleted, and nothing is sent again.
            if (landed(id)) {
                return Outcome.DONE;
            }
            throw failure instanceof FirnException
                    ? failure
                    : ErrorCode.STORAGE_FAILURE
                            .error("The metastore failed, and nothing was committed")
                            .causedBy(failure);
        }
    }

    private boolean landed(String id) {
        try {
            return metastore.landed(id);
        } catch (RuntimeException e) {
            throw ErrorCode.COMMIT_UNKNOWN
                    .error("The metastore failed during a commit, and cannot say whether it took effect")
                    .withRemedy("Look at the data before running the statement again.")
                    .causedBy(e);
        }
    }

    /** Returns an action, to be run at most once, that brings back what is staged now. */
    public Runnable savepoint() {
        NavigableMap<String, Optional<String>> savedWrites = new TreeMap<>(writes);
        Map<Condition, String> savedConditions = new LinkedHashMap<>(conditions);
        List<Change.Append> savedEvents = new ArrayList<>(events);
        return () -> {
            writes = savedWrites;
            conditions = savedConditions;
            events = savedEvents;
        };
    }

    /** Forgets what is staged, and lets go of the view. */
    @Override
    public void close() {
        writes.clear();
        conditions.clear();
        events.clear();
        releaseView();
    }
}
