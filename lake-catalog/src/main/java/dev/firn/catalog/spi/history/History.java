package dev.firn.catalog.spi.history;

import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Events that commit with a transaction, are never changed, and are removed when their retention ends. */
public final class History {
    private final Staging staging;
    private final Clock clock;

    /**
     * A kind of event. The module that owns a feature declares its topics as constants.
     *
     * @param name is stored, so it never changes
     * @param event a record, stored as an object's definition is
     */
    public record Topic<T>(String name, Class<T> event, Duration retention) {}

    public History(Staging staging, Clock clock) {
        this.staging = staging;
        this.clock = clock;
    }

    /** Adds an event about the object with this id. */
    public <T> void append(Topic<T> topic, String objectId, T event) {
        Instant now = clock.instant();
        staging.append(prefix(topic, objectId), event, now, now.plus(topic.retention()));
    }

    /** Returns the events about one object, in the order of their commits. */
    public <T> List<T> read(Topic<T> topic, String objectId) {
        return staging.history(prefix(topic, objectId), topic.event(), clock.instant());
    }

    /** As {@link #read(Topic, String)}, for those that have committed, with the numbers of their commits. */
    public <T> List<Staging.Versioned<T>> committed(Topic<T> topic, String objectId) {
        return staging.view().history(prefix(topic, objectId), clock.instant()).stream()
                .map(entry ->
                        new Staging.Versioned<>(staging.json().read(entry.value(), topic.event()), entry.version()))
                .toList();
    }

    /** Returns the events about all objects, dropped ones included, in the order of their commits. */
    public <T> List<T> read(Topic<T> topic) {
        return staging.history(topic.name() + "/", topic.event(), clock.instant());
    }

    /** As {@link #read(Topic)}, for the objects whose ids pass a test. */
    public <T> List<T> read(Topic<T> topic, Predicate<String> objectIds) {
        Map<String, Boolean> wanted = new HashMap<>();
        return staging.view().history(topic.name() + "/", clock.instant()).stream()
                .filter(entry -> wanted.computeIfAbsent(
                        entry.key()
                                .substring(
                                        topic.name().length() + 1, entry.key().length() - 1),
                        objectIds::test))
                .map(entry -> staging.json().read(entry.value(), topic.event()))
                .toList();
    }

    private static String prefix(Topic<?> topic, String objectId) {
        return topic.name() + "/" + objectId + "/";
    }
}
