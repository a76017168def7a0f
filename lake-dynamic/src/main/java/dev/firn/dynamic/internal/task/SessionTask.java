package dev.firn.dynamic.internal.task;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.SchedulingState;
import dev.firn.dynamic.Task;
import dev.firn.dynamic.TaskRun;
import dev.firn.dynamic.TaskRun.State;
import dev.firn.dynamic.TaskSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A task as one session reaches it. */
final class SessionTask extends SessionObject<TaskDefinition, TaskSpec> implements Task {

    private final RunningTasks running;

    private record Run(
            Name task,
            State state,
            String graphRunId,
            int attempt,
            Instant started,
            Optional<Instant> completed,
            Optional<String> returnValue,
            Optional<FirnException> failure)
            implements TaskRun {}

    SessionTask(Name name, StatementRunner runner, RunningTasks running) {
        super(new TaskService(), name, runner);
        this.running = running;
    }

    @Override
    public SchedulingState state() {
        return read((task, context) -> task.definition().state().scheduling());
    }

    @Override
    public void suspend() {
        operate(TaskEdits::suspend);
    }

    @Override
    public void resume() {
        operate(TaskEdits::resume);
    }

    @Override
    public void resumeWithDependents() {
        operate(TaskEdits::resumeAll);
    }

    private void operate(BiConsumer<TaskEdits, CatalogObject<TaskDefinition>> change) {
        run(Effect.DEFINE, Privilege.OPERATE, (task, context) -> {
            change.accept(new TaskEdits(context), task);
            return true;
        });
    }

    @Override
    public TaskRun execute() {
        return execute(Optional.empty(), false);
    }

    @Override
    public TaskRun execute(String config) {
        return execute(Optional.of(config), false);
    }

    @Override
    public TaskRun retryLast() {
        return execute(Optional.empty(), true);
    }

    private TaskRun execute(Optional<String> config, boolean retry) {
        return run(Effect.ALONE, Privilege.OPERATE, (root, context) -> {
            ExecuteTask.requireRoot(root, Position.NONE);
            config.ifPresent(TaskConfig::check);
            TaskEvent event = new ExecuteTask(root, config, retry, running, context).execute();
            if (event.failed()) {
                throw GraphRun.error(event, context);
            }
            return run(event, context);
        });
    }

    /** The events of a graph are stored under its root. */
    @Override
    public List<TaskRun> history() {
        return runner().run(Effect.READ, context -> {
            StatementContext monitor = TaskListings.monitor(context);
            CatalogObject<TaskDefinition> task = monitor.require(TaskDefinition.KIND, name());
            List<CatalogObject<TaskDefinition>> roots =
                    new TaskGraphs(name(), context.transaction().objects()).roots(task);
            roots.forEach(root -> monitor.rights().require(root, Privilege.MONITOR));
            List<TaskEvent> events = Stream.concat(roots.stream(), Stream.of(task))
                    .filter(root -> monitor.rights().has(root, Privilege.MONITOR))
                    .map(CatalogObject::id)
                    .distinct()
                    .flatMap(root -> context.transaction().history().read(TaskEvent.TOPIC, root).stream())
                    .filter(event -> event.task().equals(task.id()))
                    .toList();
            return TaskEvent.latest(events, context.now()).stream()
                    .sorted(Comparator.comparing(TaskEvent::started))
                    .map(event -> run(event, context))
                    .toList();
        });
    }

    private static TaskRun run(TaskEvent event, StatementContext context) {
        TaskEvent.Outcome outcome = event.outcome();
        return new Run(
                event.name(),
                outcome.state(),
                event.attempt().group(),
                event.attempt().number(),
                event.started(),
                outcome.completed(),
                outcome.returnValue(),
                outcome.failure()
                        .map(failure -> failure.code()
                                .error(failure.shownTo(context.rights()))
                                .on(event.name())));
    }
}
