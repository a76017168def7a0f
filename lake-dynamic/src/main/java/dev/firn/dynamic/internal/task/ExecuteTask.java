package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.TaskRun;
import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.dynamic.internal.task.TaskEvent.Attempt;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** EXECUTE TASK. It takes the lease that a scheduler would, so it waits for a run that is under way. */
final class ExecuteTask implements Job {
    private static final Duration POLL = Duration.ofMillis(100);

    private final CatalogObject<TaskDefinition> root;
    private final Optional<String> config;
    private final boolean retry;
    private final RunningTasks running;
    private final StatementContext context;
    private @Nullable TaskEvent result;

    /**
     * Prepares a run. The caller has checked OPERATE, and that the task is a root.
     *
     * @param config members that override the graph's configuration
     * @param retry whether to run again the tasks that failed in the last run
     */
    ExecuteTask(
            CatalogObject<TaskDefinition> root,
            Optional<String> config,
            boolean retry,
            RunningTasks running,
            StatementContext context) {
        this.root = root;
        this.config = config;
        this.retry = retry;
        this.running = running;
        this.context = context;
    }

    static Result execute(Statement.ExecuteTask statement, RunningTasks running, StatementContext context) {
        CatalogObject<TaskDefinition> root = context.require(TaskDefinition.KIND, statement.name());
        Options options = new Options(statement.options(), statement.position());
        Optional<String> config = TaskOption.CONFIG.read(options);
        options.finish();
        requireRoot(root, statement.name().position());
        if (context.isDryRun()) {
            return Result.done();
        }
        TaskEvent event = new ExecuteTask(root, config, statement.retryLast(), running, context).execute();
        if (statement.await() && event.failed()) {
            throw GraphRun.error(event, context);
        }
        String message = event.failed()
                ? String.valueOf(GraphRun.error(event, context).getMessage())
                : "Task " + root.name().last()
                        + (event.outcome().state() == TaskRun.State.SKIPPED
                                ? " was skipped, as its condition is not true."
                                : " succeeded.");
        return statement.await()
                ? new Listing<TaskEvent>()
                        .text("MESSAGE", run -> message)
                        .text("GRAPH_RUN_GROUP_ID", run -> run.attempt().group())
                        .text("STATUS", run -> run.outcome().state())
                        .result(List.of(event))
                : Result.status(message);
    }

    static void requireRoot(CatalogObject<TaskDefinition> root, Position name) {
        if (!root.definition().above().isEmpty()) {
            throw TaskGraphs.invalid(root, "is not a root task").at(name).withRemedy("Execute the root of its graph.");
        }
    }

    /** Runs the graph, and returns the event of the first task that failed, or else that of the root. */
    TaskEvent execute() {
        if (running.in(context).filter(run -> run.roots().contains(root.id())).isPresent()) {
            throw TaskGraphs.invalid(root, "cannot be executed from within its own run");
        }
        while (!context.engine().catalog().jobs().runIfDue(this)) {
            context.workspace().cancellation().check();
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Objects.requireNonNull(result);
    }

    @Override
    public String name() {
        return TaskJob.name(root);
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        return Optional.of(Instant.MIN);
    }

    @Override
    public boolean overlaps() {
        return root.definition().overlap() == OverlapPolicy.ALLOW_ALL_OVERLAP;
    }

    @Override
    public void run(Lease lease) {
        GraphRun run = new GraphRun(root, running, context, lease);
        if (retry) {
            List<TaskEvent> last = lastRun();
            result = run.run(last.get(last.size() - 1).attempt().again("MANUAL RETRY"), last);
        } else {
            Attempt attempt = Attempt.first(root, "EXECUTE_TASK", context.now());
            result = run.run(
                    config.map(given -> attempt.overriding(
                                    given, context.transaction().staging().json()))
                            .orElse(attempt),
                    List.of());
        }
    }

    /**
     * Returns the events of the last run, which must have failed. It reads them afresh, as another retry may have ended
     * while this one waited for the lease.
     */
    private List<TaskEvent> lastRun() {
        List<TaskEvent> all = TaskEvent.latest(
                context.engine()
                        .catalog()
                        .autocommit(
                                root.owner(),
                                transaction -> transaction.history().read(TaskEvent.TOPIC, root.id())),
                context.now());
        List<TaskEvent> last = all.stream()
                .filter(event -> event.attempt()
                        .group()
                        .equals(all.get(all.size() - 1).attempt().group()))
                .toList();
        int attempts =
                last.stream().mapToInt(event -> event.attempt().number()).max().orElse(0);
        if (last.stream()
                .noneMatch(event -> event.attempt().number() == attempts
                        && (event.failed() || event.outcome().state() == TaskRun.State.EXECUTING))) {
            throw root.error(ErrorCode.INVALID_STATE, "has no last run that failed");
        } else if (last.get(0).attempt().graphVersion()
                != root.definition().state().version()) {
            throw ErrorCode.INVALID_STATE
                    .error("The graph of " + root.name() + " has been changed since its last run")
                    .on(root.name())
                    .withRemedy("Execute it anew.");
        }
        return last;
    }
}
