package dev.firn.dynamic.internal.task;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import java.util.List;
import java.util.stream.Stream;

/** The statements of tasks, and their jobs. */
public final class TaskFeature implements Feature, Cloner {
    private final RunningTasks running = new RunningTasks();

    @Override
    public void install(Registry registry) {
        registry.kind(TaskDefinition.KIND);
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
                (alter, context) -> Alterations.alter(
                        TaskDefinition.KIND, alter, context, task -> new TaskEdits(context).alter(task, alter)),
                "ALTER TASK");
        registry.statement(
                Statement.OnObject.class,
                Effect.DEFINE,
                (drop, context) -> Definitions.drop(TaskDefinition.KIND, drop, context, new TaskEdits(context)::detach),
                "DROP TASK");
        registry.statement(
                Statement.ExecuteTask.class,
                Effect.ALONE,
                (execute, context) -> new ExecuteTask(execute, running, context).execute(),
                "EXECUTE TASK");
        registry.statement(
                Statement.Show.class,
                Effect.READ,
                (show, context) -> TaskListings.tasks(show.terse(), context)
                        .result(Shown.objects(TaskDefinition.KIND, show, context)),
                "SHOW TASK");
        registry.statement(
                Statement.OnObject.class,
                Effect.READ,
                (describe, context) -> TaskListings.tasks(false, context)
                        .result(List.of(context.require(TaskDefinition.KIND, describe.name()))),
                "DESCRIBE TASK");
        registry.tableFunction("TASK_HISTORY", TaskListings::history);
        registry.tableFunction("TASK_DEPENDENTS", TaskListings::dependents);
        registry.procedure("SYSTEM$TASK_DEPENDENTS_ENABLE", (arguments, context) -> {
            new TaskEdits(context).resumeAll(TaskListings.named(arguments.declare("TASK_NAME"), context));
            return "Statement executed successfully.";
        });
        registry.cloner(TaskDefinition.KIND, this);
        registry.jobs(runner -> TaskJob.all(running, runner));
        running.install(registry);
    }

    /** In a cloned schema or database, the graphs are made of the clones, and all are suspended. */
    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        CatalogObject<TaskDefinition> clone = context.objects().as(TaskDefinition.KIND, copy);
        TaskDefinition task = clone.definition();
        context.objects()
                .update(clone.withDefinition(task.with(TaskState.NEW)
                        .after(task.predecessors().stream()
                                .flatMap(id -> Stream.ofNullable(all.ids().get(id)))
                                .toList())
                        .withSetting(
                                TaskDefinition.FINALIZE,
                                task.setting(TaskDefinition.FINALIZE).map(all.ids()::get))));
    }
}
