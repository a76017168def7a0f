package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.travel.Clones;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Clones of tasks, alone or with their schema. A clone is suspended. */
final class TaskClones implements Cloner {
    /** In another schema the clone stands alone, as a graph keeps to one. */
    static Result create(Statement.Create create, StatementContext context) {
        Clones clones = new Clones(create, context);
        CatalogObject<TaskDefinition> original =
                context.require(TaskDefinition.KIND, clones.source().name());
        clones.source().travel().ifPresent(travel -> {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(original.title() + " has no Time Travel")
                    .at(travel.position());
        });
        Name name = context.qualify(TaskDefinition.KIND, create.name());
        TaskEdits edits = new TaskEdits(context);
        if (create.existing() == CreateMode.REPLACE) {
            context.objects().find(TaskDefinition.KIND, name).ifPresent(edits::detach);
        }
        TaskDefinition copy =
                original.definition().with(TaskState.NEW).withSetting(TaskDefinition.FINALIZE, Optional.empty());
        boolean beside = TaskGraphs.schema(original.name()).equals(TaskGraphs.schema(name));
        return clones.create(new TaskService(), original, beside ? copy : copy.after(List.of()), edits::admit);
    }

    /** In a cloned schema or database, the graphs are made of the clones. */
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
