package dev.firn.catalog.spi.object;

import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.StoredObject.Link;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tells which objects a database or schema held at a point in history. Each commit that changes a name logs what the name stood for until then, so undoing
 * the later entries gives the past, whether objects were created, dropped, renamed, moved or swapped since.
 */
public final class PastNames {
    private static final Duration KEPT = Duration.ofDays(Retention.MAX_DAYS);

    private final Staging staging;
    private final Clock clock;

    /** An object, which may be gone, and the last part of the name that it had. */
    public record Child(String id, String nameSpace, String name) {}

    private record Former(Optional<Link> link, Instant until) {}

    PastNames(Staging staging, Clock clock) {
        this.staging = staging;
        this.clock = clock;
    }

    /** Returns the log entries for what is staged. The view is the one in which the commit's conditions hold. */
    public List<Change> events(Instant time) {
        List<Change> events = new ArrayList<>();
        for (String key : staging.writtenKeys()) {
            if (StoredObject.lastingName(key).isPresent()) {
                Former former = new Former(staging.view().get(key).map(this::link), time);
                events.add(new Change.Append(key, staging.json().write(former), time, time.plus(KEPT)));
            }
        }
        return events;
    }

    /** Returns what was directly inside a container at a point, or is now, apart from temporary objects. */
    public List<Child> children(String containerId, Optional<HistoryPoint> point) {
        String prefix = StoredObject.childrenPrefix(containerId);
        Map<String, Optional<Link>> links = new TreeMap<>();
        if (point.isPresent()) {
            for (Metastore.Entry event : staging.view().history(prefix, clock.instant())) {
                Former former = staging.json().read(event.value(), Former.class);
                if (!point.get().includes(event.version(), former.until())) {
                    links.putIfAbsent(event.key(), former.link());
                }
            }
        }
        // What is staged counts, as a dry run clones the objects that its earlier statements have created.
        staging.scanByKey(prefix, Link.class).forEach((key, link) -> links.putIfAbsent(key, Optional.of(link)));
        List<Child> children = new ArrayList<>();
        links.forEach((key, link) -> link.flatMap(held -> StoredObject.lastingName(key)
                        .map(name -> new Child(held.id(), StoredObject.nameSpaceIn(key), name)))
                .ifPresent(children::add));
        return children;
    }

    /** Tells whether a database or schema was, under any name, where it is now. */
    public boolean existed(CatalogObject<?> container, HistoryPoint point) {
        return staging.get(StoredObject.key(container.id()), StoredObject.class).stream()
                .flatMap(stored -> children(stored.parent(), Optional.of(point)).stream())
                .anyMatch(child -> child.id().equals(container.id()));
    }

    private Link link(Metastore.Entry entry) {
        return staging.json().read(entry.value(), Link.class);
    }
}
