package dev.firn.dynamic.internal.task;

import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.engine.internal.session.Parameter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A task, as the catalog stores it.
 *
 * @param settings by the names of {@link TaskOption} and of {@link Parameter}, and under those of the constants here
 * @param predecessors their object ids
 */
public record Task(Map<String, String> settings, List<String> predecessors, TaskState state) {
    public static final ObjectKind<Task> KIND = ObjectKind.of("TASK", ObjectKind.Level.SCHEMA, Task.class);

    static final String BODY = "AS";
    static final String CONDITION = "WHEN";
    static final String WAREHOUSE = "WAREHOUSE";

    /** Its value is the id of the root whose graph this task ends. */
    static final String FINALIZE = "FINALIZE";

    Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    Optional<String> setting(TaskOption option) {
        return setting(option.name());
    }

    int number(TaskOption option) {
        return Integer.parseInt(setting(option).orElse(option.initial()));
    }

    String body() {
        return setting(BODY).orElseThrow();
    }

    TaskOption.Overlap overlap() {
        return TaskOption.Overlap.valueOf(
                setting(TaskOption.OVERLAP_POLICY).orElse(TaskOption.OVERLAP_POLICY.initial()));
    }

    /** Returns the ids of the tasks that tie this one to a graph. A root has none. */
    List<String> above() {
        return Stream.concat(predecessors.stream(), setting(FINALIZE).stream()).toList();
    }

    /** Returns the first tick of the schedule that has been neither run nor passed over. */
    Optional<Instant> nextTick() {
        return state.resumedOn()
                .flatMap(resumed -> setting(TaskOption.SCHEDULE)
                        .flatMap(text ->
                                Schedule.parse(text).next(state.settledTo().orElse(resumed), resumed)));
    }

    Task withSetting(String name, Optional<String> value) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.compute(name, (unused, old) -> value.orElse(null));
        return new Task(changed, predecessors, state);
    }

    Task after(List<String> others) {
        return new Task(settings, others, state);
    }

    Task with(TaskState other) {
        return new Task(settings, predecessors, other);
    }
}
