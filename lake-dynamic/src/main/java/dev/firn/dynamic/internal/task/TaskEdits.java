package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.session.Parameter;
import dev.firn.statement.spi.travel.Clones;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** CREATE, CLONE, ALTER and DROP of tasks. Each change to a graph also writes its root, so two changes never interleave. */
final class TaskEdits {
    private final StatementContext context;
    private final CatalogObjects objects;

    TaskEdits(StatementContext context) {
        this.context = context;
        this.objects = context.objects();
    }

    Result create(Statement.Create create) {
        Options options = Definitions.optionsOnly(create);
        Name name = context.qualify(TaskDefinition.KIND, create.name());
        String body = options.text(TaskDefinition.BODY)
                .orElseThrow(() -> ErrorCode.SYNTAX_ERROR
                        .error("A task needs AS and a statement")
                        .at(create.name().position()));
        TaskDefinition task = set(
                        new TaskDefinition(
                                Map.of(TaskDefinition.BODY, body),
                                ids("AFTER", options, name),
                                TaskState.NEW,
                                Map.of()),
                        options,
                        name)
                .withSetting(TaskDefinition.CONDITION, options.text(TaskDefinition.CONDITION))
                .sealed(json());
        if (create.existing() != Statement.Existing.ALTER) {
            vacate(create);
            return Definitions.create(TaskDefinition.KIND, create, options, task, context, this::admit);
        }
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        objects.find(TaskDefinition.KIND, name)
                .ifPresentOrElse(
                        old -> change(
                                old,
                                old.withComment(comment)
                                        .withDefinition(
                                                task.with(old.definition().state()))),
                        () -> admit(objects.create(TaskDefinition.KIND, name, task, comment, IfExists.FAIL)
                                .orElseThrow()));
        return Result.done();
    }

    /** In another schema the clone stands alone, as a graph keeps to one. */
    Result createClone(Statement.Create create) {
        Definitions.requirePermanent(create);
        Clones clones = new Clones(create, context);
        CatalogObject<TaskDefinition> original =
                context.require(TaskDefinition.KIND, clones.source().name());
        if (clones.source().travel().isPresent()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(original.title() + " has no Time Travel")
                    .at(clones.source().travel().get().position());
        }
        boolean beside = schema(original.name()).equals(schema(context.qualify(TaskDefinition.KIND, create.name())));
        TaskDefinition copy =
                original.definition().with(TaskState.NEW).withSetting(TaskDefinition.FINALIZE, Optional.empty());
        vacate(create);
        return clones.create(
                TaskDefinition.KIND, original, beside ? copy : copy.after(List.of()), List.of(), this::admit);
    }

    private void vacate(Statement.Create create) {
        if (create.existing() == Statement.Existing.REPLACE) {
            objects.find(TaskDefinition.KIND, context.qualify(TaskDefinition.KIND, create.name()))
                    .ifPresent(this::detach);
        }
    }

    /** Takes a task that is about to go out of its graph. What hung on it alone is suspended, lest it run by itself. */
    void detach(CatalogObject<TaskDefinition> task) {
        TaskGraphs graphs = new TaskGraphs(task.name(), context.transaction().objects());
        if (!task.definition().above().isEmpty()) {
            touchRoots(task);
        }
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

    void alter(CatalogObject<TaskDefinition> task, Statement.Alter alter) {
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            CatalogObject<TaskDefinition> changed = task.withComment(
                            options.text("COMMENT").orElse(task.comment()))
                    .withDefinition(modified(set(task.definition(), options, task.name()), options, task)
                            .sealed(json()));
            options.finish();
            change(task, changed);
        } else if (alter.action() instanceof Alteration.Unset unset) {
            change(task, unset(task, unset.names()));
        } else if (alter.action().equals(new Alteration.Other("RESUME"))) {
            resume(task);
        } else if (alter.action().equals(new Alteration.Other("SUSPEND"))) {
            switchTo(task, task.definition().state().suspended(context.now(), TaskState.Reason.USER_SUSPENDED));
        } else if (alter.action() instanceof Alteration.Rename) {
            throw TaskGraphs.invalid(task, "cannot be renamed").withRemedy("Clone it, and drop the original.");
        } else {
            throw Alterations.unsupported(alter);
        }
    }

    /** Resumes a task and all after it, the task itself last. */
    void resumeAll(CatalogObject<TaskDefinition> first) {
        TaskGraphs graphs = new TaskGraphs(first.name(), context.transaction().objects());
        List<CatalogObject<TaskDefinition>> all = new ArrayList<>(graphs.inOrder(first));
        graphs.finalizer(first).ifPresent(all::add);
        Collections.reverse(all);
        all.forEach(task -> context.rights().require(task, Privilege.OPERATE));
        all.forEach(task -> resume(current(task)));
    }

    private void resume(CatalogObject<TaskDefinition> task) {
        TaskDefinition definition = task.definition();
        if (definition.above().isEmpty()
                && definition
                        .setting(TaskOption.SCHEDULE)
                        .or(() -> definition.setting(TaskDefinition.CONDITION))
                        .isEmpty()) {
            throw TaskGraphs.invalid(task, "needs a SCHEDULE, AFTER, FINALIZE or WHEN to be resumed")
                    .withRemedy("EXECUTE TASK runs it as it is.");
        }
        switchTo(task, definition.state().resumed(context.now()));
    }

    private void switchTo(CatalogObject<TaskDefinition> task, TaskState state) {
        if (!state.equals(task.definition().state())) {
            if (!task.definition().above().isEmpty()) {
                touchRoots(task);
            }
            objects.update(task.withDefinition(task.definition().with(state)));
        }
    }

    private void change(CatalogObject<TaskDefinition> old, CatalogObject<TaskDefinition> changed) {
        touchRoots(old);
        TaskDefinition definition =
                changed.definition().with(current(old).definition().state());
        objects.update(changed.withDefinition(suspendedIfLoose(old.definition(), definition)));
        CatalogObject<TaskDefinition> stored = current(old);
        new TaskGraphs(old.name(), context.transaction().objects()).check(stored);
        if (!old.definition().above().containsAll(definition.above())) {
            touchRoots(stored);
        }
    }

    private void admit(CatalogObject<TaskDefinition> task) {
        TaskGraphs graphs = new TaskGraphs(task.name(), context.transaction().objects());
        if (graphs.byIds(task.definition().above()).size()
                < task.definition().above().size()) {
            throw TaskGraphs.invalid(task, "would come after itself");
        }
        graphs.check(task);
        if (!task.definition().above().isEmpty()) {
            touchRoots(task);
        }
    }

    private void touchRoots(CatalogObject<TaskDefinition> task) {
        for (CatalogObject<TaskDefinition> root :
                new TaskGraphs(task.name(), context.transaction().objects()).roots(task)) {
            if (root.definition().state().isStarted()) {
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

    private TaskDefinition set(TaskDefinition old, Options options, Name name) {
        options.unsupported("ERROR_INTEGRATION", "SUCCESS_INTEGRATION", "LOG_LEVEL");
        Map<String, String> settings = new TreeMap<>();
        for (TaskOption option : TaskOption.values()) {
            option.read(options).ifPresent(value -> settings.put(option.name(), value));
        }
        for (Parameter parameter : Parameter.values()) {
            parameter.read(options).ifPresent(value -> settings.put(parameter.name(), value));
        }
        options.name(TaskDefinition.WAREHOUSE)
                .ifPresent(warehouse -> settings.put(
                        TaskDefinition.WAREHOUSE,
                        context.require(Kinds.WAREHOUSE, warehouse).name().last()));
        options.name(TaskDefinition.FINALIZE)
                .ifPresent(root -> settings.put(TaskDefinition.FINALIZE, sibling(root, name)));
        TaskDefinition task = old;
        for (Map.Entry<String, String> given : settings.entrySet()) {
            task = task.withSetting(given.getKey(), Optional.of(given.getValue()));
        }
        return task;
    }

    private StoredJson json() {
        return context.transaction().staging().json();
    }

    private TaskDefinition modified(TaskDefinition old, Options options, CatalogObject<TaskDefinition> task) {
        Set<String> predecessors = new LinkedHashSet<>(old.predecessors());
        predecessors.addAll(ids("ADD AFTER", options, task.name()));
        for (String id : ids("REMOVE AFTER", options, task.name())) {
            if (!predecessors.remove(id)) {
                throw TaskGraphs.invalid(
                        task,
                        "does not come after " + objects.byId(id).orElseThrow().name());
            }
        }
        Optional<String> condition = options.text("MODIFY WHEN").or(() -> old.setting(TaskDefinition.CONDITION));
        return old.after(List.copyOf(predecessors))
                .withSetting(TaskDefinition.BODY, options.text("MODIFY AS").or(() -> old.setting(TaskDefinition.BODY)))
                .withSetting(
                        TaskDefinition.CONDITION,
                        options.value("REMOVE WHEN").isPresent() ? Optional.empty() : condition);
    }

    private static CatalogObject<TaskDefinition> unset(CatalogObject<TaskDefinition> task, List<Identifier> names) {
        Set<String> known = new TreeSet<>(Set.of("COMMENT", TaskDefinition.WAREHOUSE, TaskDefinition.FINALIZE));
        Stream.concat(Stream.of(TaskOption.values()), Stream.of(Parameter.values()))
                .forEach(option -> known.add(option.name()));
        CatalogObject<TaskDefinition> changed = task;
        for (Identifier written : names) {
            String name = written.name().equals("ALLOW_OVERLAPPING_EXECUTION")
                    ? TaskOption.OVERLAP_POLICY.name()
                    : written.name();
            if (!known.contains(name)) {
                throw ErrorCode.INVALID_OPTION
                        .error("Option " + name + " is not known here")
                        .at(written.position())
                        .withRemedy(Suggestions.didYouMean(name, known));
            }
            changed = name.equals("COMMENT")
                    ? changed.withComment("")
                    : changed.withDefinition(changed.definition().withSetting(name, Optional.empty()));
        }
        return changed;
    }

    private List<String> ids(String clause, Options options, Name task) {
        return options.value(clause).stream()
                .flatMap(names -> names instanceof Option.Sequence list ? list.values().stream() : Stream.of(names))
                .map(value -> {
                    if (!(value instanceof Option.Word word)) {
                        throw options.invalid(clause, "must be the names of tasks");
                    }
                    return sibling(new ObjectName(word.name(), options.position(clause)), task);
                })
                .distinct()
                .toList();
    }

    /** Looks a name up beside a task, in whose schema the rest of its graph is. */
    private String sibling(ObjectName name, Name task) {
        CatalogObject<TaskDefinition> other =
                context.with(context.session().beside(task)).require(TaskDefinition.KIND, name);
        if (!schema(other.name()).equals(schema(task))) {
            throw TaskGraphs.invalid(other, "is not in the schema of " + task)
                    .at(name.position())
                    .withRemedy("A graph keeps to one schema.");
        }
        objects.requireExists(other);
        return other.id();
    }

    private static List<String> schema(Name name) {
        return name.parts().subList(0, 2);
    }
}
