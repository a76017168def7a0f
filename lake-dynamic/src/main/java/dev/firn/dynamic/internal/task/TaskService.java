package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.dynamic.TaskSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Creates and changes tasks. */
final class TaskService implements ObjectService<TaskDefinition, TaskSpec> {
    static final String AFTER = "AFTER";
    private static final String MASK = "***";

    @Override
    public ObjectKind<TaskDefinition> kind() {
        return TaskDefinition.KIND;
    }

    @Override
    public void create(Declaration<TaskDefinition, TaskSpec> declaration) {
        StatementContext context = declaration.context();
        TaskEdits edits = new TaskEdits(context, declaration.mode() == CreateMode.ALTER);
        TaskDefinition task = define(declaration, edits)
                .sealed(context.transaction().staging().json());
        if (declaration.mode() == CreateMode.REPLACE) {
            declaration.existing().ifPresent(edits::detach);
        }
        edits.admit(declaration.create(task));
    }

    /** Returns the task that a spec stands for, with its secrets still in the clear. */
    private static TaskDefinition define(Declaration<TaskDefinition, TaskSpec> declaration, TaskEdits edits) {
        TaskSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        if (spec.body().isEmpty()) {
            throw ErrorCode.SYNTAX_ERROR.error("A task needs AS and a statement");
        }
        Map<String, String> settings =
                source.text().isPresent() ? new TreeMap<>(spec.settings()) : TaskSettings.checked(spec.settings());
        List<String> predecessors = spec.after().stream()
                .map(name -> edits.sibling(name, source.option(AFTER), declaration.name()))
                .distinct()
                .toList();
        spec.warehouse()
                .ifPresent(name -> settings.put(
                        TaskDefinition.WAREHOUSE,
                        declaration
                                .require(Kinds.WAREHOUSE, name, TaskDefinition.WAREHOUSE)
                                .name()
                                .last()));
        spec.finalizes()
                .ifPresent(root -> settings.put(
                        TaskDefinition.FINALIZE,
                        edits.sibling(root, source.option(TaskDefinition.FINALIZE), declaration.name())));
        return new TaskDefinition(settings, predecessors, TaskState.NEW, Map.of());
    }

    @Override
    public void alter(CatalogObject<TaskDefinition> existing, Declaration<TaskDefinition, TaskSpec> declaration) {
        TaskEdits edits = new TaskEdits(declaration.context(), true);
        StoredJson json = declaration.context().transaction().staging().json();
        TaskDefinition old = existing.definition();
        TaskDefinition wanted = define(declaration, edits);
        TaskDefinition changed = old.after(wanted.predecessors());
        Set<String> names = new TreeSet<>(old.settings().keySet());
        names.addAll(wanted.settings().keySet());
        for (String name : names) {
            Optional<String> text = wanted.setting(name);
            // A setting that is given as it is shown keeps the secrets that are masked in it.
            if (!TaskSettings.same(name, text, old.shown(name))
                    && (text.isEmpty() || !TaskSettings.same(name, text, old.unsealed(name, json)))) {
                if (old.sealed().containsKey(name)
                        && text.filter(given -> given.contains(MASK)).isPresent()) {
                    throw declaration
                            .source()
                            .invalid(name, "has changed, and holds " + MASK + " in the place of a secret")
                            .withRemedy("Write the secret itself, or 'env:NAME'.");
                }
                changed = changed.withSetting(name, text);
            }
        }
        if (!changed.means(old) || !existing.comment().equals(declaration.spec().comment())) {
            edits.change(existing, declaration.altered(existing, changed.sealed(json)));
            declaration.markChanged();
        }
    }

    /** The other tasks of a graph are in its schema, so they are named without it. Secrets are masked for the owner too. */
    @Override
    public TaskSpec describe(CatalogObject<TaskDefinition> task, StatementContext context) {
        TaskDefinition definition = task.definition();
        Function<String, Optional<String>> sibling = id ->
                context.objects().byId(id).map(other -> Name.quote(other.name().last()));
        Map<String, String> shown = new TreeMap<>(definition.settings());
        shown.keySet().removeAll(List.of(TaskDefinition.WAREHOUSE, TaskDefinition.FINALIZE));
        shown.replaceAll((name, text) -> definition.shown(name).orElseThrow());
        TaskSpec spec = spec(task.name(), shown)
                .after(definition.predecessors().stream()
                        .flatMap(id -> sibling.apply(id).stream())
                        .toList());
        spec = definition
                .setting(TaskDefinition.WAREHOUSE)
                .map(Name::quote)
                .map(spec::warehouse)
                .orElse(spec);
        return definition
                .setting(TaskDefinition.FINALIZE)
                .flatMap(sibling)
                .map(spec::finalizes)
                .orElse(spec);
    }

    static TaskSpec spec(Name name, Map<String, String> settings) {
        TaskSpec spec = TaskSpec.named(name.toString());
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            spec = spec.setting(setting.getKey(), setting.getValue());
        }
        return spec;
    }

    @Override
    public void beforeDrop(CatalogObject<TaskDefinition> task, StatementContext context) {
        new TaskEdits(context).detach(task);
    }
}
