package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.UncheckedObjects;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tasks of one schema, and the graphs that they form. */
final class TaskGraphs {
    private static final int MAX_TASKS = 1000;
    private static final int MAX_LINKS = 100;

    private final Map<String, CatalogObject<TaskDefinition>> tasks = new LinkedHashMap<>();

    /** Reads all tasks in the schema of one, also those that the session may not see. */
    TaskGraphs(Name task, UncheckedObjects objects) {
        objects.list(TaskDefinition.KIND, schema(task)).forEach(each -> tasks.put(each.id(), each));
    }

    static Name schema(Name task) {
        return new Name(task.parts().subList(0, 2));
    }

    List<CatalogObject<TaskDefinition>> byIds(Collection<String> ids) {
        return ids.stream().flatMap(id -> Stream.ofNullable(tasks.get(id))).toList();
    }

    /** Returns a task's children, and its finalizer. */
    List<CatalogObject<TaskDefinition>> below(CatalogObject<TaskDefinition> task) {
        return tasks.values().stream()
                .filter(other -> other.definition().above().contains(task.id()))
                .toList();
    }

    Optional<CatalogObject<TaskDefinition>> finalizer(CatalogObject<TaskDefinition> root) {
        return below(root).stream()
                .filter(task -> task.definition().predecessors().isEmpty())
                .findFirst();
    }

    /** Returns the roots above a task, or the task itself. There are several only after a link was taken away. */
    List<CatalogObject<TaskDefinition>> roots(CatalogObject<TaskDefinition> task) {
        return reach(task, each -> byIds(each.definition().above())).stream()
                .filter(each -> each.definition().above().isEmpty())
                .toList();
    }

    /** Returns a task and all that run after it, each after its parents, without a finalizer. */
    List<CatalogObject<TaskDefinition>> inOrder(CatalogObject<TaskDefinition> first) {
        Map<String, CatalogObject<TaskDefinition>> waiting = new LinkedHashMap<>();
        reach(first, this::below).stream()
                .filter(task -> task.id().equals(first.id())
                        || !task.definition().predecessors().isEmpty())
                .forEach(task -> waiting.put(task.id(), task));
        List<CatalogObject<TaskDefinition>> order = new ArrayList<>();
        while (!waiting.isEmpty()) {
            CatalogObject<TaskDefinition> next = waiting.values().stream()
                    .filter(task -> task.definition().predecessors().stream().noneMatch(waiting::containsKey))
                    .findFirst()
                    .orElseThrow(() -> invalid(first, "would come after itself"));
            order.add(waiting.remove(next.id()));
        }
        return order;
    }

    /** Refuses a task whose place in its graph breaks a rule. */
    void check(CatalogObject<TaskDefinition> task) {
        TaskDefinition definition = task.definition();
        inOrder(task);
        List<CatalogObject<TaskDefinition>> parents = byIds(definition.above());
        if (!parents.isEmpty()) {
            checkLinks(task, parents);
            for (TaskOption option :
                    List.of(TaskOption.SCHEDULE, TaskOption.CONFIG, TaskOption.TASK_AUTO_RETRY_ATTEMPTS)) {
                if (definition.setting(option).isPresent()) {
                    throw invalid(task, "cannot have both a predecessor and " + option)
                            .withRemedy("Only the root of a graph has it.");
                }
            }
        }
        if (definition.setting(TaskDefinition.FINALIZE).isPresent()) {
            checkFinalizer(task, parents.get(0));
        }
    }

    private void checkLinks(CatalogObject<TaskDefinition> task, List<CatalogObject<TaskDefinition>> parents) {
        List<CatalogObject<TaskDefinition>> roots = roots(task);
        if (roots.size() > 1) {
            throw invalid(
                    task,
                    "would have two roots, " + roots.get(0).name() + " and "
                            + roots.get(1).name());
        } else if (parents.stream()
                .anyMatch(parent ->
                        parent.definition().setting(TaskDefinition.FINALIZE).isPresent())) {
            throw invalid(task, "cannot come after a finalizer");
        } else if (parents.stream().anyMatch(parent -> !parent.owner().equals(task.owner()))) {
            throw invalid(task, "must have the same owner as the rest of its graph");
        } else if (finalizer(task).isPresent()) {
            throw invalid(task, "has a finalizer, and so must stay a root");
        } else if (parents.size() > MAX_LINKS
                || parents.stream().anyMatch(parent -> below(parent).size() > MAX_LINKS)
                || reach(roots.get(0), this::below).size() > MAX_TASKS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A graph has at most " + MAX_TASKS + " tasks, each with at most "
                    + MAX_LINKS + " parents and as many children");
        }
    }

    private void checkFinalizer(CatalogObject<TaskDefinition> task, CatalogObject<TaskDefinition> root) {
        if (!task.definition().predecessors().isEmpty() || !below(task).isEmpty()) {
            throw invalid(task, "is a finalizer, which has neither predecessors nor children");
        } else if (!root.definition().above().isEmpty()) {
            throw invalid(root, "is not a root, and so takes no finalizer");
        } else if (below(root).stream()
                        .filter(other -> other.definition().predecessors().isEmpty())
                        .count()
                > 1) {
            throw invalid(root, "has a finalizer already");
        }
    }

    private static List<CatalogObject<TaskDefinition>> reach(
            CatalogObject<TaskDefinition> start,
            Function<CatalogObject<TaskDefinition>, List<CatalogObject<TaskDefinition>>> step) {
        List<CatalogObject<TaskDefinition>> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>(Set.of(start.id()));
        for (int i = 0; i < found.size(); i++) {
            step.apply(found.get(i)).stream()
                    .filter(task -> seen.add(task.id()))
                    .forEach(found::add);
        }
        return found;
    }

    static FirnException invalid(CatalogObject<TaskDefinition> task, String complaint) {
        return task.error(ErrorCode.INVALID_STATEMENT, complaint);
    }
}
