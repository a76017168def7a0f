package dev.firn.dynamic.internal.schedule;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which tables are to be refreshed at one instant, and when the next will be. Only a table with a lag is ever due. */
final class DueRefreshes {
    private final DependencyGraph graph;
    private final Set<String> busy;
    private final boolean once;
    private final Instant now;
    private final List<Entry> due = new ArrayList<>();
    private Optional<Instant> later = Optional.empty();

    /** A table that is due, with all that its refresh takes in, itself included. */
    private record Entry(
            CatalogObject<DynamicTableDefinition> table,
            RefreshPeriod cadence,
            List<CatalogObject<DynamicTableDefinition>> closure) {
        /** Its next attempt may take a timeout, which the others should not wait for. */
        boolean isFailing() {
            return closure.stream()
                    .anyMatch(each -> each.definition().track().failedAt().isPresent());
        }

        Instant deadline() {
            return table.definition()
                    .frontier()
                    .map(frontier -> frontier.dataTimestamp().plus(cadence.lag()))
                    .orElse(Instant.MAX);
        }
    }

    /**
     * Works it out.
     *
     * @param busy the ids of the tables that an earlier wave has not finished with
     * @param once whether the caller comes back at an unknown time
     */
    DueRefreshes(DependencyGraph graph, Set<String> busy, boolean once, Instant now) {
        this.graph = graph;
        this.busy = busy;
        this.once = once;
        this.now = now;
        for (CatalogObject<DynamicTableDefinition> table : graph.tables()) {
            if (!table.definition().isSuspended()) {
                cadence(table).ifPresent(cadence -> consider(table, cadence));
            }
        }
        due.sort(Comparator.comparing(Entry::isFailing).thenComparing(Entry::deadline));
    }

    private static Optional<RefreshPeriod> cadence(CatalogObject<DynamicTableDefinition> table) {
        DynamicTableDefinition definition = table.definition();
        return definition
                .lag()
                .seconds()
                .map(seconds -> new RefreshPeriod(
                        Duration.ofSeconds(seconds), definition.track().latency()));
    }

    private void consider(CatalogObject<DynamicTableDefinition> table, RefreshPeriod cadence) {
        Instant time = table.definition()
                .dataTimestamp()
                .map(once ? cadence::dueOnce : cadence::due)
                .orElse(now);
        if (time.isAfter(now)) {
            postpone(time);
            return;
        }
        List<CatalogObject<DynamicTableDefinition>> closure = graph.closure(List.of(table));
        if (closure.stream().anyMatch(each -> each.definition().isSuspended())) {
            return;
        }
        Instant retry = closure.stream()
                .flatMap(each -> each.definition().track().failedAt().stream())
                .map(cadence::tickAfter)
                .max(Comparator.naturalOrder())
                .orElse(now);
        if (!once && retry.isAfter(now)) {
            postpone(retry);
        } else {
            due.add(new Entry(table, cadence, closure));
        }
    }

    private void postpone(Instant time) {
        later = later.filter(time::isAfter).or(() -> Optional.of(time));
    }

    /** Returns the tables to refresh now: upstream first, failing ones last, and otherwise by when their lag runs out. */
    List<CatalogObject<DynamicTableDefinition>> tables() {
        Set<String> taken = new HashSet<>(busy);
        due.forEach(entry -> taken.addAll(reserved(entry)));
        return graph.closure(due.stream()
                .filter(entry -> entry.closure().stream().noneMatch(table -> taken.contains(table.id())))
                .map(Entry::table)
                .toList());
    }

    /**
     * A table that waits for busy ones needs all that it reads to be free at once, which may never happen by chance. So
     * it holds back those whose lags leave them no less time than the tables that it waits for have.
     */
    private List<String> reserved(Entry waiting) {
        Optional<Duration> wait = waiting.closure().stream()
                .filter(table -> busy.contains(table.id()))
                .map(table -> lag(table, waiting))
                .max(Comparator.naturalOrder());
        return wait.isEmpty() || busy.contains(waiting.table().id())
                ? List.of()
                : waiting.closure().stream()
                        .filter(table -> lag(table, waiting).compareTo(wait.get()) >= 0)
                        .map(CatalogObject::id)
                        .toList();
    }

    private static Duration lag(CatalogObject<DynamicTableDefinition> table, Entry consumer) {
        return cadence(table).orElse(consumer.cadence()).lag();
    }

    /** Returns when there will next be a wave, as far as can be told before the busy tables are done. */
    Optional<Instant> next() {
        if (!tables().isEmpty()) {
            return Optional.of(Instant.MIN);
        }
        return Stream.concat(
                        later.stream(),
                        due.stream().map(entry -> entry.cadence().tickAfter(now)))
                .min(Comparator.naturalOrder());
    }
}
