package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Changes to the graphs of tasks, in one statement. Each change to a graph also writes its root, so two changes never
 * interleave, and a scheduler that is about to start a run sees that it must read the graph again.
 */
final class TaskEdits {
    private final StatementContext context;
    private final CatalogObjects objects;
    private final boolean whileResumed;

    /** Starts changes that need the root of their graph suspended. */
    TaskEdits(StatementContext context) {
        this(context, false);
    }

    /** Starts changes that may be made to a graph whose root is resumed, as those of CREATE OR ALTER may. */
    TaskEdits(StatementContext context, boolean whileResumed) {
        this.context = context;
        this.objects = context.objects();
        this.whileResumed = whileResumed;
    }

    private TaskGraphs graphs(CatalogObject<TaskDefinition> task) {
        return new TaskGraphs(task.name(), context.transaction().objects());
    }

    /** Checks the place of a new task in its graph. */
    void admit(CatalogObject<TaskDefinition> task) {
        TaskGraphs graphs = graphs(task);
        if (graphs.byIds(task.definition().above()).size()
                < task.definition().above().size()) {
            throw TaskGraphs.invalid(task, "would come after itself");
        }
        graphs.check(task);
        touchRootsAbove(task);
    }

    /** Takes a task that is about to go out of its graph. What hung on it alone is suspended, so as not to run by itself. */
    void detach(CatalogObject<TaskDefinition> task) {
        TaskGraphs graphs = graphs(task);
        touchRootsAbove(task);
        for (CatalogObject<TaskDefinition> child : graphs.below(task)) {
            TaskDefinition loose = child.definition()
                    .withSetting(TaskDefinition.FINALIZE, Optional.empty())
                    .after(child.definition().predecessors().stream()
                            .filter(id -> !id.equals(task.id()))
                            .toList());
            objects.update(child.withDefinition(suspendedIfLoose(child.definition(), loose)));
        }
    }

    private TaskDefinition suspendedIfLoose(TaskDefinition old, TaskDefinition changed) {
        return !old.above().isEmpty() && changed.above().isEmpty()
                ? changed.with(changed.state().suspended(context.now(), TaskState.Reason.CHILD_BECAME_ROOT))
                : changed;
    }

    /** Stores a task with other settings or predecessors. It keeps its state. */
    void change(CatalogObject<TaskDefinition> old, CatalogObject<TaskDefinition> changed) {
        touchRoots(old);
        TaskState state = current(old).definition().state();
        TaskDefinition definition = changed.definition()
                .with(changed.definition().hasScheduleOf(old.definition()) ? state : state.rescheduled(context.now()));
        objects.update(changed.withDefinition(suspendedIfLoose(old.definition(), definition)));
        CatalogObject<TaskDefinition> stored = current(old);
        if (stored.definition().state().isStarted() && !stored.definition().canFallDue()) {
            throw TaskGraphs.invalid(old, "is resumed, and so needs a SCHEDULE, AFTER, FINALIZE or WHEN")
                    .withRemedy("Run ALTER TASK " + old.name() + " SUSPEND first.");
        }
        graphs(old).check(stored);
        if (!old.definition().above().containsAll(definition.above())) {
            touchRoots(stored);
        }
    }

    void suspend(CatalogObject<TaskDefinition> task) {
        switchTo(task, task.definition().state().suspended(context.now(), TaskState.Reason.USER_SUSPENDED));
    }

    void resume(CatalogObject<TaskDefinition> task) {
        if (!task.definition().canFallDue()) {
            throw TaskGraphs.invalid(task, "needs a SCHEDULE, AFTER, FINALIZE or WHEN to be resumed")
                    .withRemedy("EXECUTE TASK runs it as it is.");
        }
        switchTo(task, task.definition().state().resumed(context.now()));
    }

    /** Resumes a task and all after it. If the task is a root, they are resumed even though it may be so already. */
    void resumeAll(CatalogObject<TaskDefinition> first) {
        TaskGraphs graphs = graphs(first);
        List<CatalogObject<TaskDefinition>> all = new ArrayList<>(graphs.inOrder(first));
        graphs.finalizer(first).ifPresent(all::add);
        Collections.reverse(all);
        all.forEach(task -> context.rights().require(task, Privilege.OPERATE));
        TaskEdits edits = new TaskEdits(context, first.definition().above().isEmpty());
        all.forEach(task -> edits.resume(current(task)));
    }

    private void switchTo(CatalogObject<TaskDefinition> task, TaskState state) {
        if (!state.equals(task.definition().state())) {
            touchRootsAbove(task);
            objects.update(task.withDefinition(task.definition().with(state)));
        }
    }

    private void touchRootsAbove(CatalogObject<TaskDefinition> task) {
        if (!task.definition().above().isEmpty()) {
            touchRoots(task);
        }
    }

    private void touchRoots(CatalogObject<TaskDefinition> task) {
        for (CatalogObject<TaskDefinition> root : graphs(task).roots(task)) {
            if (root.definition().state().isStarted() && !whileResumed) {
                throw ErrorCode.INVALID_STATE
                        .error("Unable to update the graph of root task " + root.name()
                                + ", as that task is not suspended")
                        .on(root.name())
                        .withRemedy("Run ALTER TASK " + root.name() + " SUSPEND first.");
            }
            objects.update(root.withDefinition(
                    root.definition().with(root.definition().state().nextVersion())));
        }
    }

    private CatalogObject<TaskDefinition> current(CatalogObject<TaskDefinition> task) {
        return objects.byId(TaskDefinition.KIND, task.id()).orElseThrow();
    }

    /** Returns the id of another task of a graph. Its name is looked up beside the task, as a graph keeps to one schema. */
    String sibling(Name name, Position position, Name task) {
        return position.locate(() -> {
            CatalogObject<TaskDefinition> other =
                    context.with(context.session().beside(task)).require(TaskDefinition.KIND, name);
            if (!TaskGraphs.schema(other.name()).equals(TaskGraphs.schema(task))) {
                throw TaskGraphs.invalid(other, "is not in the schema of " + task)
                        .withRemedy("A graph keeps to one schema.");
            }
            objects.requireExists(other);
            return other.id();
        });
    }
}
