package dev.firn.dynamic.internal.schedule;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.sql.spi.parse.DeepStack;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Refreshes several tables at one data timestamp, with independent branches of the graph in parallel. A failure stops
 * only the tables downstream of it.
 */
final class ParallelRefresh {
    private static final int THREADS = Math.max(2, Math.min(Runtime.getRuntime().availableProcessors() / 2, 8));

    private final StatementContext context;
    private final RefreshRun run;
    private final DependencyGraph graph;
    private final List<CatalogObject<DynamicTableDefinition>> waiting;
    private final Set<String> unfinished = ConcurrentHashMap.newKeySet();
    private final Semaphore ended = new Semaphore(0);
    private final List<CompletableFuture<Optional<FirnException>>> outcomes = new ArrayList<>();

    /**
     * Prepares to refresh tables, which are listed upstream first and include all the dynamic tables that they read.
     */
    ParallelRefresh(
            StatementContext context,
            RefreshTrigger trigger,
            DependencyGraph graph,
            List<CatalogObject<DynamicTableDefinition>> tables) {
        this.context = context;
        this.run = new RefreshRun(context, trigger, Position.NONE);
        this.graph = graph;
        this.waiting = new ArrayList<>(tables);
        tables.forEach(table -> unfinished.add(table.id()));
    }

    /**
     * Returns once every refresh has ended, and throws the first failure, with the others as suppressed.
     *
     * @param onEnd is given the id of each table as it is done with
     */
    void run(Lease lease, Consumer<String> onEnd) {
        int active = 0;
        try {
            while (!waiting.isEmpty()) {
                Optional<CatalogObject<DynamicTableDefinition>> next =
                        active < THREADS ? ready(active == 0) : Optional.empty();
                if (next.isPresent()) {
                    context.workspace().cancellation().check();
                    lease.renew();
                    start(next.get(), onEnd);
                    active++;
                } else {
                    ended.acquireUninterruptibly();
                    active--;
                }
            }
        } finally {
            ended.acquireUninterruptibly(active);
        }
        throwFailures();
    }

    /**
     * Returns a table whose upstream tables are done. If nothing runs and nothing is ready, renames have made a cycle,
     * which refreshing any of the tables will report.
     */
    private Optional<CatalogObject<DynamicTableDefinition>> ready(boolean idle) {
        return waiting.stream()
                .filter(table -> graph.upstream(table).stream().noneMatch(unfinished::contains))
                .findFirst()
                .or(() -> idle ? Optional.of(waiting.get(0)) : Optional.empty());
    }

    private void start(CatalogObject<DynamicTableDefinition> table, Consumer<String> onEnd) {
        waiting.removeIf(each -> each.id().equals(table.id()));
        outcomes.add(run.start(table, DeepStack::start).handle((done, thrown) -> {
            unfinished.remove(table.id());
            onEnd.accept(table.id());
            ended.release();
            return Optional.ofNullable(thrown).map(Failures::of);
        }));
    }

    /**
     * Throws the first failure. A conflict is thrown only if nothing else failed, as it makes the job plan and run
     * again.
     */
    private void throwFailures() {
        List<FirnException> failures = outcomes.stream()
                .flatMap(outcome -> outcome.join().stream())
                .distinct()
                .toList();
        List<FirnException> real = failures.stream()
                .filter(failure -> failure.code() != ErrorCode.CONFLICT)
                .toList();
        if (!real.isEmpty()) {
            real.stream().skip(1).forEach(real.get(0)::addSuppressed);
            throw real.get(0);
        } else if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }
}
