package dev.firn.dynamic.internal.task;

import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.sql.spi.text.SecretMask;
import dev.firn.statement.spi.session.SessionParameter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A task, as the catalog stores it.
 *
 * @param settings by the names of {@link TaskOption} and of {@link SessionParameter}, and under those of the constants here
 * @param predecessors their object ids
 * @param sealed the encrypted text of those settings that hold a secret, which are masked among the others
 */
public record TaskDefinition(
        Map<String, String> settings, List<String> predecessors, TaskState state, Map<String, String> sealed) {
    public static final ObjectKind<TaskDefinition> KIND = ObjectKind.of(
                    "TASK", ObjectKind.Level.SCHEMA, TaskDefinition.class)
            .granting(Privilege.MONITOR, Privilege.OPERATE)
            .listedAt(80);

    static final String BODY = "AS";
    static final String CONDITION = "WHEN";
    static final String WAREHOUSE = "WAREHOUSE";

    /** Its value is the id of the root whose graph this task ends. */
    static final String FINALIZE = "FINALIZE";

    private static final Map<String, UnaryOperator<String>> MASKS =
            Map.of(BODY, SecretMask::sql, CONDITION, SecretMask::sql, TaskOption.CONFIG.name(), SecretMask::json);

    /**
     * Returns a setting with its secrets masked. It masks again, as a lakehouse without a key may hold plain secrets
     * from storage format 1.
     */
    Optional<String> shown(String name) {
        return setting(name).map(MASKS.getOrDefault(name, UnaryOperator.identity()));
    }

    /** Returns a setting with its secrets, to run it. */
    Optional<String> unsealed(String name, StoredJson json) {
        return Optional.ofNullable(sealed.get(name)).map(json::unseal).or(() -> setting(name));
    }

    /** Returns this task as it is stored: with the secrets in its settings encrypted, and masked where they stood. */
    TaskDefinition sealed(StoredJson json) {
        Map<String, String> masked = new TreeMap<>(settings);
        Map<String, String> encrypted = new TreeMap<>(sealed);
        settings.forEach((name, text) -> shown(name)
                .filter(shown -> !shown.equals(text))
                .ifPresent(shown -> {
                    masked.put(name, shown);
                    encrypted.put(name, json.seal(text));
                }));
        return new TaskDefinition(masked, predecessors, state, encrypted);
    }

    Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    Optional<String> setting(TaskOption option) {
        return setting(option.name());
    }

    int number(TaskOption option) {
        return Integer.parseInt(setting(option).orElse(option.initial()));
    }

    OverlapPolicy overlap() {
        return OverlapPolicy.valueOf(setting(TaskOption.OVERLAP_POLICY).orElse(TaskOption.OVERLAP_POLICY.initial()));
    }

    /** Returns the ids of this task's predecessors or, for a finalizer, of its root. A root has none. */
    List<String> above() {
        return Stream.concat(predecessors.stream(), setting(FINALIZE).stream()).toList();
    }

    /** Tells whether anything but EXECUTE TASK could start this task. */
    boolean canFallDue() {
        return !above().isEmpty()
                || setting(TaskOption.SCHEDULE).isPresent()
                || setting(CONDITION).isPresent();
    }

    /** Tells whether two tasks have the same schedule, however it is spelled. */
    boolean hasScheduleOf(TaskDefinition other) {
        return setting(TaskOption.SCHEDULE)
                .map(TaskSchedule::canonical)
                .equals(other.setting(TaskOption.SCHEDULE).map(TaskSchedule::canonical));
    }

    /** Tells whether two tasks do the same, though one may spell out a default or list its predecessors in another order. */
    boolean means(TaskDefinition other) {
        return hasScheduleOf(other)
                && Set.copyOf(predecessors).equals(Set.copyOf(other.predecessors))
                && sealed.equals(other.sealed)
                && Stream.concat(settings.keySet().stream(), other.settings.keySet().stream())
                        .filter(name -> !name.equals(TaskOption.SCHEDULE.name()))
                        .allMatch(name -> settings.getOrDefault(name, TaskSettings.initial(name))
                                .equals(other.settings.getOrDefault(name, TaskSettings.initial(name))));
    }

    /** Returns the first tick of the schedule that has been neither run nor passed over. */
    Optional<Instant> nextTick() {
        return state.resumedOn()
                .flatMap(resumed -> setting(TaskOption.SCHEDULE)
                        .flatMap(text ->
                                TaskSchedule.parse(text).next(state.settledTo().orElse(resumed), resumed)));
    }

    TaskDefinition withSetting(String name, Optional<String> value) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.compute(name, (unused, old) -> value.orElse(null));
        Map<String, String> kept = new TreeMap<>(sealed);
        if (!value.equals(setting(name))) {
            kept.remove(name);
        }
        return new TaskDefinition(changed, predecessors, state, kept);
    }

    TaskDefinition after(List<String> others) {
        return new TaskDefinition(settings, others, state, sealed);
    }

    TaskDefinition with(TaskState other) {
        return new TaskDefinition(settings, predecessors, other, sealed);
    }
}
