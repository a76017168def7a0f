package dev.firn.dynamic.internal.schedule;

import dev.firn.api.Name;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The job that keeps target lags. One process at a time holds its lease. Each run is a {@link ParallelRefresh} of the tables that
 * are due, and runs overlap, so a slow table delays only those that read it.
 */
public final class RefreshJobs implements Registry.JobSource {
    public static final String NAME = "refresh";

    private final DependencyCache dependencies = new DependencyCache();

    /** The ids of the tables that this process is refreshing, each with a token of the run that has claimed it. */
    private final Map<String, Object> busy = new ConcurrentHashMap<>();

    @Override
    public List<Job> jobs(StatementRunner runner) {
        return List.of(new Due(runner, false));
    }

    /** Refreshes some tables now, or if none is named, all that are not suspended. A failure stops only what is below it. */
    public void refresh(List<Name> names, StatementRunner runner) {
        runner.run(Effect.ALONE, context -> {
            DependencyGraph graph = dependencies.in(context);
            List<CatalogObject<DynamicTableDefinition>> roots =
                    new ArrayList<>(names.isEmpty() ? graph.tables() : List.of());
            roots.removeIf(table -> graph.closure(List.of(table)).stream()
                    .anyMatch(each -> each.definition().isSuspended()));
            for (Name name : names) {
                roots.add(context.require(DynamicTableDefinition.KIND, name));
            }
            List<CatalogObject<DynamicTableDefinition>> tables = graph.closure(roots);
            new ParallelRefresh(context, RefreshTrigger.MANUAL, graph, tables).run(Lease.NONE, id -> {});
            return tables.size();
        });
    }

    private final class Due implements Job {
        private final StatementRunner runner;
        private final boolean once;

        Due(StatementRunner runner, boolean once) {
            this.runner = runner;
            this.once = once;
        }

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public boolean overlaps() {
            return true;
        }

        @Override
        public Job once() {
            return new Due(runner, true);
        }

        @Override
        public Optional<Instant> nextDue(Optional<Instant> lastRun) {
            return runner.run(
                    Effect.READ,
                    context -> new DueRefreshes(
                                    dependencies.in(context), Set.copyOf(busy.keySet()), once, context.now())
                            .next());
        }

        @Override
        public void run(Lease lease) {
            runner.run(Effect.ALONE, context -> refreshDue(context, lease));
        }

        private int refreshDue(StatementContext context, Lease lease) {
            Object claim = new Object();
            DependencyGraph graph;
            List<CatalogObject<DynamicTableDefinition>> tables;
            synchronized (busy) {
                // Read before the view, so that a table which is free in it has its last refresh in the view.
                Set<String> taken = Set.copyOf(busy.keySet());
                graph = dependencies.in(context);
                tables = new DueRefreshes(graph, taken, once, context.now()).tables();
                tables.forEach(table -> busy.put(table.id(), claim));
            }
            try {
                new ParallelRefresh(context, RefreshTrigger.SCHEDULED, graph, tables)
                        .run(lease, id -> busy.remove(id, claim));
                return tables.size();
            } finally {
                tables.forEach(table -> busy.remove(table.id(), claim));
            }
        }
    }
}
