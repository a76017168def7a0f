package dev.firn.dynamic.internal.task;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.Task;
import dev.firn.dynamic.TaskSpec;
import dev.firn.dynamic.Tasks;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The tasks as one session reaches them. */
final class SessionTasks extends SessionObjects<TaskDefinition, TaskSpec, Task> implements Tasks {
    private final RunningTasks running;

    SessionTasks(StatementRunner runner, RunningTasks running) {
        super(new TaskService(), runner);
        this.running = running;
    }

    @Override
    protected Task handle(CatalogObject<TaskDefinition> task, StatementContext context) {
        return new SessionTask(task.name(), runner(), running);
    }
}
