package dev.firn.dynamic.internal.task;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The job that runs the graph of a resumed root: by its schedule or, without one, whenever its condition is true. */
record TaskJob(CatalogObject<TaskDefinition> root, RunningTasks running, StatementRunner runner) implements Job {
    static List<Job> all(RunningTasks running, StatementRunner runner) {
        return runner.run(Effect.READ, context -> context.objects().list(TaskDefinition.KIND)).stream()
                .filter(task -> task.definition().state().isStarted()
                        && task.definition().above().isEmpty())
                .<Job>map(root -> new TaskJob(root, running, runner))
                .toList();
    }

    static String name(CatalogObject<TaskDefinition> root) {
        return "task/" + root.name();
    }

    @Override
    public String name() {
        return name(root);
    }

    @Override
    public boolean overlaps() {
        return root.definition().overlap() != OverlapPolicy.NO_OVERLAP;
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        Optional<Instant> earliest = earliest(root.definition());
        return isScheduled()
                ? earliest
                : earliest.filter(
                        due -> runner.run(Effect.READ, context -> due.isAfter(context.now()) || isTriggered(context)));
    }

    private boolean isScheduled() {
        return root.definition().setting(TaskOption.SCHEDULE).isPresent();
    }

    private static Optional<Instant> earliest(TaskDefinition task) {
        if (task.setting(TaskOption.SCHEDULE).isPresent()) {
            return task.nextTick();
        }
        int pause = task.number(TaskOption.USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS);
        return task.state()
                .resumedOn()
                .map(resumed -> task.state()
                        .settledTo()
                        .map(last -> last.plusSeconds(pause))
                        .orElse(resumed));
    }

    private boolean isTriggered(StatementContext context) {
        try {
            return RunningTasks.holds(root, context);
        } catch (FirnException e) {
            // The run meets the same error, and puts it in the history.
            return true;
        }
    }

    @Override
    public void run(Lease lease) {
        Optional<FirnException> failure = runner.run(
                Effect.ALONE,
                context -> claim(context.engine().catalog())
                        .map(due -> new GraphRun(root, running, context, lease)
                                .run(
                                        TaskEvent.Attempt.first(
                                                root,
                                                isScheduled() ? "SCHEDULE" : "TRIGGER",
                                                isScheduled() ? due : context.now()),
                                        List.of()))
                        .filter(TaskEvent::failed)
                        .map(event -> GraphRun.error(event, context)));
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /**
     * Takes the due run in a commit of its own, before any of its work. So it happens at most once, even if this process
     * stalls past its lease or dies.
     */
    private Optional<Instant> claim(Catalog catalog) {
        return catalog.autocommit(root.owner(), transaction -> {
            Instant now = catalog.clock().instant();
            TaskDefinition task = root.definition();
            boolean unchanged = transaction
                    .objects()
                    .byId(root.id())
                    .filter(stored -> stored.version() == root.version())
                    .isPresent();
            Optional<Instant> due = earliest(task).filter(time -> unchanged && !time.isAfter(now));
            if (due.isPresent()) {
                Instant busyUntil = task.overlap() == OverlapPolicy.ALLOW_CHILD_OVERLAP
                        ? now.plus(RunningTasks.timeout(task))
                        : now;
                transaction
                        .objects()
                        .update(root.withDefinition(task.with(task.state().settled(busyUntil))));
            }
            return due;
        });
    }
}
