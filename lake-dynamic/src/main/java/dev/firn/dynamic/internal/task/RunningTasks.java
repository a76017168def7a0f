package dev.firn.dynamic.internal.task;

import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.run.NestedSession;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The tasks that this process is running, by the id of each one's session, and the functions by which they ask about their run. */
final class RunningTasks {
    private static final String USER = "SYSTEM";

    private final Map<String, Run> runs = new ConcurrentHashMap<>();

    /**
     * One task in a run of its graph.
     *
     * @param predecessors the last event of each parent that has run
     * @param roots the id of its root, and of those whose tasks are waiting for it through EXECUTE TASK
     */
    record Run(
            CatalogObject<TaskDefinition> task,
            Supplier<Optional<String>> unsealedConfig,
            List<TaskEvent> predecessors,
            Set<String> roots,
            AtomicReference<String> returnValue) {}

    Optional<Run> in(StatementContext context) {
        return Optional.ofNullable(runs.get(context.session().id()));
    }

    static Duration timeout(TaskDefinition task) {
        int millis = task.number(TaskOption.USER_TASK_TIMEOUT_MS);
        return millis == 0 ? TaskEvent.TOPIC.retention() : Duration.ofMillis(millis);
    }

    /** Runs a task if it has no condition or that is true, and returns the query id of its last statement. */
    Optional<String> execute(Run run, StatementContext caller) {
        TaskDefinition task = run.task().definition();
        SessionState state = state(run.task());
        StoredJson json = caller.transaction().staging().json();
        caller.engine().catalog().autocommit(state.role(), transaction -> {
            Rights owner = Rights.of(transaction, state.actor());
            owner.requireOnAccount(Privilege.EXECUTE_TASK);
            state.warehouse()
                    .flatMap(name -> transaction.objects().find(Kinds.WAREHOUSE, name))
                    .ifPresent(warehouse -> owner.require(warehouse, Privilege.USAGE));
            return true;
        });
        runs.put(state.id(), run);
        try {
            return holds(run.task(), state, caller)
                    ? Optional.of(NestedSession.run(
                            Parser.taskBody(SqlText.of(
                                    task.unsealed(TaskDefinition.BODY, json).orElseThrow())),
                            state,
                            timeout(task),
                            caller))
                    : Optional.empty();
        } finally {
            runs.remove(state.id());
        }
    }

    /** Evaluates a task's condition outside any run. */
    static boolean holds(CatalogObject<TaskDefinition> task, StatementContext caller) {
        return holds(task, state(task), caller);
    }

    private static boolean holds(CatalogObject<TaskDefinition> task, SessionState state, StatementContext caller) {
        Catalog catalog = caller.engine().catalog();
        return task.definition()
                .unsealed(
                        TaskDefinition.CONDITION, caller.transaction().staging().json())
                .map(condition -> catalog.autocommit(task.owner(), transaction -> {
                    Binder binder = caller.with(state)
                            .with(transaction)
                            .at(catalog.clock().instant())
                            .binder();
                    return Boolean.TRUE.equals(binder.constant(Parser.expression(condition), SqlType.BOOLEAN)
                            .value());
                }))
                .orElse(true);
    }

    private static SessionState state(CatalogObject<TaskDefinition> task) {
        SessionState state = new SessionState(USER, Actor.ofRole(task.owner()));
        state.use(task.name().parts().subList(0, 2));
        task.definition()
                .setting(TaskDefinition.WAREHOUSE)
                .ifPresent(name -> state.useWarehouse(Optional.of(Name.of(name))));
        for (SessionParameter parameter : SessionParameter.values()) {
            task.definition().setting(parameter.name()).ifPresent(value -> state.set(parameter, value));
        }
        return state;
    }

    void install(Registry registry) {
        function(
                registry,
                "SYSTEM$CURRENT_USER_TASK_NAME()",
                (run, call) -> Optional.of(run.task().name().toString()));
        function(registry, "SYSTEM$SET_RETURN_VALUE(text)", (run, call) -> {
            run.returnValue().set(text(call));
            return Optional.of(text(call));
        });
        function(registry, "SYSTEM$GET_PREDECESSOR_RETURN_VALUE([task_name])", RunningTasks::predecessorValue);
        function(
                registry,
                "SYSTEM$GET_TASK_GRAPH_CONFIG([path])",
                (run, call) -> run.unsealedConfig()
                        .get()
                        .flatMap(
                                config -> call.count() == 0 ? Optional.of(config) : TaskConfig.at(config, text(call))));
    }

    private static Optional<String> predecessorValue(Run run, Invocation call) {
        call.refuse(
                call.count() == 0 && run.task().definition().predecessors().size() != 1,
                "needs the name of a predecessor, unless the task has just one");
        List<TaskEvent> named = run.predecessors().stream()
                .filter(parent -> call.count() == 0
                        || parent.name().last().equals(Name.parse(text(call)).last())
                        || parent.name().last().equals(text(call)))
                .toList();
        call.refuse(named.isEmpty(), "names no predecessor that has run");
        return named.get(0).outcome().returnValue();
    }

    private static String text(Invocation call) {
        return call.constant(0, SqlType.VARCHAR, String.class);
    }

    private void function(Registry registry, String usage, BiFunction<Run, Invocation, Optional<String>> value) {
        registry.function(
                usage.substring(0, usage.indexOf('(')),
                context -> SqlFunction.scalar(usage, "", call -> {
                    Optional<Run> run = in(context);
                    call.refuse(run.isEmpty(), "can only be called by a running task");
                    return new Expr.Constant(
                            value.apply(run.orElseThrow(), call).orElse(null), SqlType.VARCHAR);
                }));
    }
}
