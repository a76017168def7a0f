package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** ALTER TASK. */
final class AlterTask {
    private static final Alteration RESUME = new Alteration.Other("RESUME");
    private static final Alteration SUSPEND = new Alteration.Other("SUSPEND");

    private final CatalogObject<TaskDefinition> task;
    private final StatementContext context;
    private final TaskEdits edits;

    private AlterTask(CatalogObject<TaskDefinition> task, StatementContext context) {
        this.task = task;
        this.context = context;
        this.edits = new TaskEdits(context);
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(
                TaskDefinition.KIND, alter, context, task -> new AlterTask(task, context).run(alter));
    }

    /** Tells whether OPERATE is enough for an action. */
    static boolean isOperating(Alteration action) {
        return action.equals(RESUME) || action.equals(SUSPEND);
    }

    private void run(Statement.Alter alter) {
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            CatalogObject<TaskDefinition> changed = task.withComment(
                            options.text("COMMENT").orElse(task.comment()))
                    .withDefinition(set(options)
                            .after(predecessors(options))
                            .sealed(context.transaction().staging().json()));
            options.finish();
            edits.change(task, changed);
        } else if (alter.action() instanceof Alteration.Unset unset) {
            edits.change(task, unset(unset.names()));
        } else if (alter.action().equals(RESUME)) {
            edits.resume(task);
        } else if (alter.action().equals(SUSPEND)) {
            edits.suspend(task);
        } else if (alter.action() instanceof Alteration.Rename) {
            throw TaskGraphs.invalid(task, "cannot be renamed").withRemedy("Clone it, and drop the original.");
        } else {
            throw AlterStatements.unsupported(alter);
        }
    }

    private TaskDefinition set(Options options) {
        Map<String, String> settings = TaskSettings.read(options);
        options.name(TaskDefinition.WAREHOUSE)
                .ifPresent(warehouse -> settings.put(
                        TaskDefinition.WAREHOUSE,
                        context.require(Kinds.WAREHOUSE, warehouse).name().last()));
        options.name(TaskDefinition.FINALIZE)
                .ifPresent(root -> settings.put(
                        TaskDefinition.FINALIZE, edits.sibling(root.name(), root.position(), task.name())));
        options.text("MODIFY AS").ifPresent(body -> settings.put(TaskDefinition.BODY, body));
        options.text("MODIFY WHEN").ifPresent(condition -> settings.put(TaskDefinition.CONDITION, condition));
        TaskDefinition changed = task.definition();
        for (Map.Entry<String, String> given : settings.entrySet()) {
            changed = changed.withSetting(given.getKey(), Optional.of(given.getValue()));
        }
        return options.value("REMOVE WHEN").isPresent()
                ? changed.withSetting(TaskDefinition.CONDITION, Optional.empty())
                : changed;
    }

    private List<String> predecessors(Options options) {
        Set<String> predecessors = new LinkedHashSet<>(task.definition().predecessors());
        predecessors.addAll(ids("ADD AFTER", options));
        for (String id : ids("REMOVE AFTER", options)) {
            if (!predecessors.remove(id)) {
                throw TaskGraphs.invalid(
                        task,
                        "does not come after "
                                + context.objects().byId(id).orElseThrow().name());
            }
        }
        return List.copyOf(predecessors);
    }

    private List<String> ids(String clause, Options options) {
        return TaskSql.names(clause, options).stream()
                .map(name -> edits.sibling(name, options.position(clause), task.name()))
                .distinct()
                .toList();
    }

    private CatalogObject<TaskDefinition> unset(List<Identifier> names) {
        Set<String> known = new TreeSet<>(Set.of("COMMENT", TaskDefinition.WAREHOUSE, TaskDefinition.FINALIZE));
        known.addAll(TaskSettings.names());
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
}
