package dev.firn.dynamic.internal.task;

import dev.firn.dynamic.Tasks;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.List;

/** Installs tasks: their statements, functions and typed API, and the jobs that run them. */
public final class TaskFeature implements Feature {
    private final RunningTasks running = new RunningTasks();

    @Override
    public void install(Registry registry) {
        ObjectType.of(new TaskService(), new TaskSql())
                .alter(AlterTask::execute)
                .operatedBy(AlterTask::isOperating)
                .on(
                        "EXECUTE",
                        Statement.ExecuteTask.class,
                        Effect.ALONE,
                        (execute, context) -> ExecuteTask.execute(execute, running, context))
                .on("CLONE", Statement.Create.class, Effect.DEFINE, TaskClones::create)
                .clonedBy(new TaskClones())
                .show((show, context) -> TaskListings.tasks(show.terse(), context)
                        .result(ShowFilter.objects(TaskDefinition.KIND, show, context)))
                .describe((describe, context) -> TaskListings.tasks(false, context)
                        .result(List.of(context.require(TaskDefinition.KIND, describe.name()))))
                .api(Tasks.class, runner -> new SessionTasks(runner, running))
                .install(registry);
        registry.tableFunction("TASK_HISTORY", TaskListings::history);
        registry.tableFunction("TASK_DEPENDENTS", TaskListings::dependents);
        registry.procedure("SYSTEM$TASK_DEPENDENTS_ENABLE", (arguments, context) -> {
            new TaskEdits(context).resumeAll(TaskListings.named(arguments.declare("TASK_NAME"), context));
            return "Statement executed successfully.";
        });

        registry.jobs(runner -> TaskJob.all(running, runner));
        running.install(registry);
    }
}
