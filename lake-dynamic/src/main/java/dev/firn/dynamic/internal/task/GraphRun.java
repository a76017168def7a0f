package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.TaskRun.State;
import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.dynamic.internal.task.TaskEvent.Attempt;
import dev.firn.dynamic.internal.task.TaskEvent.Outcome;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** One run of a graph: its tasks one after the other, again from those that failed while retries remain, then its finalizer. */
final class GraphRun {
    private final CatalogObject<TaskDefinition> root;
    private final TaskGraphs graphs;
    private final RunningTasks running;
    private final StatementContext context;
    private final Catalog catalog;
    private final Lease lease;

    /** The last event of each task that has run. */
    private final Map<String, TaskEvent> events = new LinkedHashMap<>();

    /**
     * Takes the graph as the context's transaction sees it, so later changes do not affect this run. The run makes its
     * own commits.
     */
    GraphRun(CatalogObject<TaskDefinition> root, RunningTasks running, StatementContext context, Lease lease) {
        this.root = root;
        this.graphs = new TaskGraphs(root.name(), context.transaction().objects());
        this.running = running;
        this.context = context;
        this.catalog = context.engine().catalog();
        this.lease = lease;
    }

    /**
     * Runs the graph, and returns the event of the first task that failed, or else that of the root.
     *
     * @param earlier the events of the run's earlier attempts, whose successes stand
     */
    TaskEvent run(Attempt first, List<TaskEvent> earlier) {
        earlier.forEach(event -> events.put(event.task(), event));
        Attempt attempt = first;
        tryAll(attempt);
        for (int retries = root.definition().number(TaskOption.TASK_AUTO_RETRY_ATTEMPTS);
                retries > 0 && failure(graphs.inOrder(root)).isPresent();
                retries--) {
            attempt = attempt.again("AUTOMATIC RETRY");
            tryAll(attempt);
        }
        List<CatalogObject<TaskDefinition>> all = new ArrayList<>(graphs.inOrder(root));
        Optional<CatalogObject<TaskDefinition>> finalizer =
                graphs.finalizer(root).filter(task -> task.definition().state().isStarted());
        if (finalizer.isPresent() && !is(root, State.SKIPPED)) {
            execute(finalizer.get(), attempt);
            all.add(finalizer.get());
        }
        TaskEvent result = failure(all).orElse(Objects.requireNonNull(events.get(root.id())));
        conclude(result);
        return result;
    }

    private void tryAll(Attempt attempt) {
        for (CatalogObject<TaskDefinition> task : graphs.inOrder(root)) {
            if (isReady(task) && !is(task, State.SUCCEEDED) && !is(task, State.SKIPPED)) {
                execute(task, attempt);
                if (task.id().equals(root.id()) && root.definition().overlap() == OverlapPolicy.ALLOW_CHILD_OVERLAP) {
                    changeRoot((state, transaction) ->
                            state.settled(catalog.clock().instant()));
                }
            }
        }
    }

    /**
     * Tells whether a task may run: a child needs a resumed parent, and all such to have succeeded. The root counts as
     * resumed.
     */
    private boolean isReady(CatalogObject<TaskDefinition> task) {
        List<CatalogObject<TaskDefinition>> parents = graphs
                .byIds(task.definition().predecessors())
                .stream()
                .filter(parent -> parent.id().equals(root.id())
                        || parent.definition().state().isStarted())
                .toList();
        return task.id().equals(root.id())
                || (task.definition().state().isStarted()
                        && !parents.isEmpty()
                        && parents.stream().allMatch(parent -> is(parent, State.SUCCEEDED)));
    }

    private boolean is(CatalogObject<TaskDefinition> task, State state) {
        TaskEvent event = events.get(task.id());
        return event != null && event.outcome().state() == state;
    }

    private Optional<TaskEvent> failure(List<CatalogObject<TaskDefinition>> tasks) {
        return tasks.stream()
                .flatMap(task -> Stream.ofNullable(events.get(task.id())))
                .filter(TaskEvent::failed)
                .findFirst();
    }

    private void execute(CatalogObject<TaskDefinition> task, Attempt attempt) {
        lease.renew();
        Set<String> roots =
                new HashSet<>(running.in(context).map(RunningTasks.Run::roots).orElse(Set.of()));
        roots.add(root.id());
        RunningTasks.Run run = new RunningTasks.Run(
                task,
                () -> attempt.unsealedConfig(context.transaction().staging().json()),
                task.definition().predecessors().stream()
                        .flatMap(id -> Stream.ofNullable(events.get(id)))
                        .toList(),
                roots,
                new AtomicReference<>());
        TaskEvent start = TaskEvent.of(
                task, attempt, catalog.clock().instant(), RunningTasks.timeout(task.definition()), State.EXECUTING);
        record(start);
        Optional<String> queryId = Optional.empty();
        Optional<FirnException> error = Optional.empty();
        StatementContext own = context.withOwnReads();
        try {
            queryId = running.execute(run, own);
        } catch (RuntimeException e) {
            error = Optional.of(Failures.of(e));
        }
        State state = error.map(GraphRun::stateAfter).orElse(queryId.isPresent() ? State.SUCCEEDED : State.SKIPPED);
        record(start.with(new Outcome(
                state,
                Optional.of(catalog.clock().instant()),
                queryId,
                Optional.ofNullable(run.returnValue().get()),
                error.map(e -> TaskEvent.Failure.of(
                        e, task.definition(), attempt, own.reads().all())))));
        context.workspace().cancellation().check();
    }

    private static State stateAfter(FirnException error) {
        return error.code() == ErrorCode.CANCELLED && !(error.getCause() instanceof TimeoutException)
                ? State.CANCELLED
                : State.FAILED;
    }

    private void record(TaskEvent event) {
        events.put(event.task(), event);
        catalog.autocommit(root.owner(), transaction -> {
            transaction.history().append(TaskEvent.TOPIC, root.id(), event);
            return true;
        });
    }

    /** Passes over the ticks that fell during the run, and counts a failure against a root that is resumed. */
    private void conclude(TaskEvent result) {
        changeRoot((old, transaction) -> {
            Instant now = catalog.clock().instant();
            TaskState state = root.definition().overlap() == OverlapPolicy.NO_OVERLAP ? old.settled(now) : old;
            if (!result.failed()) {
                return is(root, State.SKIPPED) ? state : state.withFailures(0);
            }
            state = state.withFailures(state.failures() + 1);
            int limit = root.definition().number(TaskOption.SUSPEND_TASK_AFTER_NUM_FAILURES);
            if (limit == 0 || state.failures() < limit) {
                return state;
            }
            transaction
                    .history()
                    .append(
                            TaskEvent.TOPIC,
                            root.id(),
                            result.with(result.outcome().as(State.FAILED_AND_AUTO_SUSPENDED)));
            return state.suspended(now, TaskState.Reason.SUSPENDED_DUE_TO_ERRORS);
        });
    }

    private void changeRoot(BiFunction<TaskState, Transaction, TaskState> change) {
        catalog.autocommit(root.owner(), transaction -> {
            transaction
                    .objects()
                    .byId(TaskDefinition.KIND, root.id())
                    .filter(task -> task.definition().state().isStarted())
                    .ifPresent(task -> transaction
                            .objects()
                            .update(task.withDefinition(task.definition()
                                    .with(change.apply(task.definition().state(), transaction)))));
            return true;
        });
    }

    /** Returns the error of a run that failed, as the statement that ran it may see it. */
    static FirnException error(TaskEvent event, StatementContext context) {
        TaskEvent.Failure failure = event.outcome()
                .failure()
                .orElse(new TaskEvent.Failure(ErrorCode.CANCELLED, "Its process died", Optional.of(List.of())));
        String message = failure.shownTo(context.rights());
        if (message.equals(failure.message())) {
            // The statement may itself be a task's, whose history others read.
            failure.sources().ifPresent(context.reads()::add);
        }
        // A conflict would have the caller run the whole graph again.
        ErrorCode code = failure.code() == ErrorCode.CONFLICT ? ErrorCode.INVALID_STATE : failure.code();
        return code.error("Task " + event.name() + " failed: " + message).on(event.name());
    }
}
