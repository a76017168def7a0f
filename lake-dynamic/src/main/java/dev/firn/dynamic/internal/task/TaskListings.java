package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.TaskRun.State;
import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.text.SecretMask;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SHOW TASKS, TASK_DEPENDENTS and TASK_HISTORY. */
final class TaskListings {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;

    private TaskListings() {}

    static Listing<CatalogObject<TaskDefinition>> tasks(boolean terse, StatementContext context) {
        Listing<CatalogObject<TaskDefinition>> named = ShowFilter.inSchema(
                ShowFilter.<TaskDefinition>listing().text(terse ? "kind" : "id", task -> terse ? null : task.id()));
        if (terse) {
            return named.text("schedule", task -> task.definition().setting(TaskOption.SCHEDULE));
        }
        return named.text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .text("warehouse", task -> task.definition().setting(TaskDefinition.WAREHOUSE))
                .text("schedule", task -> task.definition().setting(TaskOption.SCHEDULE))
                .text("predecessors", task -> Json.text(names(task.definition().predecessors(), context)))
                .text("state", TaskListings::state)
                .text("definition", task -> task.definition().shown(TaskDefinition.BODY))
                .text("condition", task -> task.definition().shown(TaskDefinition.CONDITION))
                .text("allow_overlapping_execution", task -> task.definition().overlap() != OverlapPolicy.NO_OVERLAP)
                .text("error_integration", task -> null)
                .instant("last_committed_on", task -> task.definition().state().resumedOn())
                .instant(
                        "last_suspended_on",
                        task -> task.definition().state().suspended().map(TaskState.Suspended::on))
                .text("owner_role_type", task -> "ROLE")
                .text("config", task -> task.definition().shown(TaskOption.CONFIG.name()))
                .text("task_relations", task -> relations(task, context))
                .text(
                        "last_suspended_reason",
                        task -> task.definition().state().suspended().map(TaskState.Suspended::reason))
                .text("overlap_policy", task -> task.definition().overlap());
    }

    private static String state(CatalogObject<TaskDefinition> task) {
        return task.definition().state().isStarted() ? "started" : "suspended";
    }

    private static List<String> names(List<String> ids, StatementContext context) {
        return ids.stream()
                .flatMap(id -> context.objects().byId(id).stream())
                .map(task -> task.name().toString())
                .toList();
    }

    private static String relations(CatalogObject<TaskDefinition> task, StatementContext context) {
        SortedMap<String, Object> relations = Json.newObject();
        relations.put("Predecessors", names(task.definition().predecessors(), context));
        names(task.definition().setting(TaskDefinition.FINALIZE).stream().toList(), context)
                .forEach(root -> relations.put("FinalizedRootTask", root));
        if (task.definition().above().isEmpty()) {
            new TaskGraphs(task.name(), context.transaction().objects())
                    .finalizer(task)
                    .ifPresent(
                            last -> relations.put("FinalizerTask", last.name().toString()));
        }
        return Json.text(relations);
    }

    static CatalogObject<TaskDefinition> named(TableArguments arguments, StatementContext context) {
        Position position = arguments.required("TASK_NAME").position();
        String name = arguments
                .text("TASK_NAME")
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT
                        .error("Argument TASK_NAME cannot be NULL")
                        .at(position));
        return context.require(TaskDefinition.KIND, new ObjectName(Name.parse(name), position));
    }

    static Plan dependents(TableArguments arguments, StatementContext context) {
        CatalogObject<TaskDefinition> first = named(arguments.declare("TASK_NAME", "RECURSIVE"), context);
        boolean recursive =
                arguments.value("RECURSIVE", SqlType.BOOLEAN, Boolean.class).orElse(true);
        return new Listing<CatalogObject<TaskDefinition>>()
                .instant("CREATED_ON", CatalogObject::createdOn)
                .text("NAME", task -> task.name().last())
                .text("DATABASE_NAME", task -> task.name().parts().get(0))
                .text("SCHEMA_NAME", task -> task.name().parts().get(1))
                .text("OWNER", CatalogObject::owner)
                .text("COMMENT", CatalogObject::comment)
                .text("WAREHOUSE", task -> task.definition().setting(TaskDefinition.WAREHOUSE))
                .text("SCHEDULE", task -> task.definition().setting(TaskOption.SCHEDULE))
                .text("PREDECESSORS", task -> Json.text(names(task.definition().predecessors(), context)))
                .text("STATE", TaskListings::state)
                .text("DEFINITION", task -> task.definition().shown(TaskDefinition.BODY))
                .text("CONDITION", task -> task.definition().shown(TaskDefinition.CONDITION))
                .plan(new TaskGraphs(first.name(), context.transaction().objects())
                        .inOrder(first).stream()
                                .filter(task -> recursive
                                        || task.id().equals(first.id())
                                        || task.definition().predecessors().contains(first.id()))
                                .toList());
    }

    static Plan history(TableArguments arguments, StatementContext context) {
        arguments.declare(
                "SCHEDULED_TIME_RANGE_START",
                "SCHEDULED_TIME_RANGE_END",
                "RESULT_LIMIT",
                "TASK_NAME",
                "ERROR_ONLY",
                "ROOT_TASK_ID",
                "DATABASE_NAME",
                "SCHEMA_NAME");
        long limit = arguments.value("RESULT_LIMIT", SqlType.BIGINT, Long.class).orElse((long) DEFAULT_LIMIT);
        if (limit < 1 || limit > MAX_LIMIT) {
            throw ErrorCode.INVALID_ARGUMENT.error("RESULT_LIMIT must be from 1 to " + MAX_LIMIT);
        }
        StatementContext monitor = monitor(context);
        List<TaskEvent> runs =
                new ArrayList<>(TaskEvent.latest(monitor.history(TaskEvent.TOPIC, Privilege.MONITOR), context.now()));
        Map<String, Instant> next = new HashMap<>();
        for (CatalogObject<TaskDefinition> task : monitor.permitted(TaskDefinition.KIND, Privilege.MONITOR)) {
            task.definition().nextTick().ifPresent(tick -> {
                next.put(task.id(), tick);
                runs.add(TaskEvent.of(
                        task, TaskEvent.Attempt.first(task, "SCHEDULE", tick), tick, Duration.ZERO, State.SCHEDULED));
            });
        }
        Collections.reverse(runs);
        return runs(next, context.rights())
                .plan(runs.stream()
                        .filter(wanted(arguments))
                        .sorted(Comparator.comparing(TaskEvent::started).reversed())
                        .limit(limit)
                        .toList());
    }

    /** Returns the context to read histories in. MONITOR EXECUTION opens those of all tasks. */
    static StatementContext monitor(StatementContext context) {
        return context.rights().hasOnAccount(Privilege.MONITOR_EXECUTION) ? context.unchecked() : context;
    }

    private static Predicate<TaskEvent> wanted(TableArguments arguments) {
        Instant start = arguments.instant("SCHEDULED_TIME_RANGE_START").orElse(Instant.MIN);
        Instant end = arguments.instant("SCHEDULED_TIME_RANGE_END").orElse(Instant.MAX);
        boolean errorOnly =
                arguments.value("ERROR_ONLY", SqlType.BOOLEAN, Boolean.class).orElse(false);
        Optional<String> root = arguments.text("ROOT_TASK_ID");
        List<Optional<String>> parts = Stream.of("DATABASE_NAME", "SCHEMA_NAME", "TASK_NAME")
                .map(arguments::text)
                .toList();
        return run -> !run.attempt().scheduled().isBefore(start)
                && !run.attempt().scheduled().isAfter(end)
                && (!errorOnly || run.failed())
                && root.map(run.attempt().root()::equals).orElse(true)
                && IntStream.range(0, parts.size())
                        .allMatch(i -> parts.get(i)
                                .map(run.name().parts().get(i)::equalsIgnoreCase)
                                .orElse(true));
    }

    private static Listing<TaskEvent> runs(Map<String, Instant> next, Rights reader) {
        Predicate<TaskEvent> begun = run -> run.outcome().state() != State.SCHEDULED;
        return new Listing<TaskEvent>()
                .text("QUERY_ID", run -> run.outcome().queryId())
                .text("NAME", run -> run.name().last())
                .text("DATABASE_NAME", run -> run.name().parts().get(0))
                .text("SCHEMA_NAME", run -> run.name().parts().get(1))
                .text("QUERY_TEXT", run -> SecretMask.sql(run.body()))
                .text("CONDITION_TEXT", run -> run.condition().map(SecretMask::sql))
                .text("STATE", run -> run.outcome().state())
                .text("ERROR_CODE", run -> run.outcome().failure().map(TaskEvent.Failure::code))
                .text("ERROR_MESSAGE", run -> run.outcome().failure().map(failure -> failure.shownTo(reader)))
                .instant(
                        "SCHEDULED_TIME",
                        run -> run.task().equals(run.attempt().root())
                                ? run.attempt().scheduled()
                                : run.started())
                .instant("QUERY_START_TIME", run -> begun.test(run) ? run.started() : null)
                .instant("NEXT_SCHEDULED_TIME", run -> begun.test(run) ? next.get(run.task()) : null)
                .instant("COMPLETED_TIME", run -> run.outcome().completed())
                .text("ROOT_TASK_ID", run -> run.attempt().root())
                .number("GRAPH_VERSION", run -> run.attempt().graphVersion())
                .number("RUN_ID", run -> run.attempt().scheduled().toEpochMilli())
                .text("RETURN_VALUE", run -> run.outcome().returnValue())
                .text("SCHEDULED_FROM", run -> run.attempt().from())
                .number("ATTEMPT_NUMBER", run -> run.attempt().number())
                .text("CONFIG", run -> run.attempt().config().map(SecretMask::json))
                .text(
                        "GRAPH_RUN_GROUP_ID",
                        run -> begun.test(run) ? run.attempt().group() : null);
    }
}
