package dev.firn.dynamic.internal.task;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.Cloner;
import dev.firn.engine.internal.statement.Cloner.Original;
import dev.firn.engine.internal.statement.Feature;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.StatementHandler.Effect;
import dev.firn.engine.internal.statement.catalog.Alterations;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.sql.internal.syntax.Statement;
import java.util.List;
import java.util.stream.Stream;

/** The statements of tasks, and their jobs. */
public final class TaskFeature implements Feature, Cloner {
    private final Running running;

    public TaskFeature(TaskSessions sessions) {
        this.running = new Running(sessions);
    }

    @Override
    public void install(Registry registry) {
        registry.statement(
                Statement.Create.class,
                Effect.DEFINE,
                (create, context) -> new TaskEdits(context).create(create),
                "CREATE TASK");
        registry.statement(
                Statement.Create.class,
                Effect.DEFINE,
                (create, context) -> new TaskEdits(context).createClone(create),
                "CLONE TASK");
        registry.statement(
                Statement.Alter.class,
                Effect.DEFINE,
                (alter, context) ->
                        Alterations.alter(Task.KIND, alter, context, task -> new TaskEdits(context).alter(task, alter)),
                "ALTER TASK");
        registry.statement(
                Statement.OnObject.class,
                Effect.DEFINE,
                (drop, context) -> Definitions.drop(Task.KIND, drop, context, new TaskEdits(context)::detach),
                "DROP TASK");
        registry.statement(
                Statement.ExecuteTask.class,
                Effect.ALONE,
                (execute, context) -> new ExecuteTask(execute, running, context).execute(),
                "EXECUTE TASK");
        registry.statement(
                Statement.Show.class,
                Effect.READ,
                (show, context) ->
                        TaskListings.tasks(show.terse(), context).result(Shown.objects(Task.KIND, show, context)),
                "SHOW TASK");
        registry.statement(
                Statement.OnObject.class,
                Effect.READ,
                (describe, context) ->
                        TaskListings.tasks(false, context).result(List.of(context.require(Task.KIND, describe.name()))),
                "DESCRIBE TASK");
        registry.tableFunction("TASK_HISTORY", TaskListings::history);
        registry.tableFunction("TASK_DEPENDENTS", TaskListings::dependents);
        registry.procedure("SYSTEM$TASK_DEPENDENTS_ENABLE", (arguments, context) -> {
            new TaskEdits(context).resumeAll(TaskListings.named(arguments.declare("TASK_NAME"), context));
            return "Statement executed successfully.";
        });
        registry.cloner(Task.KIND, this);
        registry.jobs(runner -> TaskJob.all(running, runner));
        running.install(registry);
    }

    /** In a cloned schema or database, the graphs are made of the clones, and all are suspended. */
    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        CatalogObject<Task> clone = context.objects().as(Task.KIND, copy);
        Task task = clone.definition();
        context.objects()
                .update(clone.withDefinition(task.with(TaskState.NEW)
                        .after(task.predecessors().stream()
                                .flatMap(id -> Stream.ofNullable(all.ids().get(id)))
                                .toList())
                        .withSetting(Task.FINALIZE, task.setting(Task.FINALIZE).map(all.ids()::get))));
    }
}
