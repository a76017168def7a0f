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

/**
 * Which dynamic tables are due for a refresh at one instant, and when the next will be. Only a table whose lag is a
 * time falls due, and it takes the tables upstream with it.
 */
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
            RefreshPeriod period,
            List<CatalogObject<DynamicTableDefinition>> closure) {
        /**
         * Tells whether this table or one upstream last failed. Such a table goes last, as it may take a timeout again.
         */
        boolean isFailing() {
            return closure.stream()
                    .anyMatch(each -> each.definition().track().failedAt().isPresent());
        }

        Instant deadline() {
            return table.definition()
                    .frontier()
                    .map(frontier -> frontier.dataTimestamp().plus(period.lag()))
                    .orElse(Instant.MAX);
        }
    }

    /**
     * Finds the tables that are due.
     *
     * @param busy the ids of the tables that an earlier run of the job has not finished with
     * @param once whether the caller comes back at an unknown time
     */
    DueRefreshes(DependencyGraph graph, Set<String> busy, boolean once, Instant now) {
        this.graph = graph;
        this.busy = busy;
        this.once = once;
        this.now = now;
        for (CatalogObject<DynamicTableDefinition> table : graph.tables()) {
            if (!table.definition().isSuspended()) {
                period(table).ifPresent(period -> consider(table, period));
            }
        }
        due.sort(Comparator.comparing(Entry::isFailing).thenComparing(Entry::deadline));
    }

    private static Optional<RefreshPeriod> period(CatalogObject<DynamicTableDefinition> table) {
        DynamicTableDefinition definition = table.definition();
        return definition
                .lag()
                .seconds()
                .map(seconds -> new RefreshPeriod(
                        Duration.ofSeconds(seconds), definition.track().latency()));
    }

    private void consider(CatalogObject<DynamicTableDefinition> table, RefreshPeriod period) {
        Instant time = table.definition()
                .dataTimestamp()
                .map(once ? period::dueOnce : period::due)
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
                .map(period::tickAfter)
                .max(Comparator.naturalOrder())
                .orElse(now);
        if (!once && retry.isAfter(now)) {
            postpone(retry);
        } else {
            due.add(new Entry(table, period, closure));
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
     * Returns the tables to keep free for a due table that waits for busy ones. It needs all that it reads to be free
     * at once, which may never happen by chance. Only tables whose lag is no shorter than that of the busy ones are
     * held back.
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
        return period(table).orElse(consumer.period()).lag();
    }

    /** Returns when a table will next be due, as far as can be told before the busy tables are done. */
    Optional<Instant> next() {
        if (!tables().isEmpty()) {
            return Optional.of(Instant.MIN);
        }
        return Stream.concat(
                        later.stream(), due.stream().map(entry -> entry.period().tickAfter(now)))
                .min(Comparator.naturalOrder());
    }
}
