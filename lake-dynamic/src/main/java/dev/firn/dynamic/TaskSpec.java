package dev.firn.dynamic;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.text.SecretMask;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A task: SQL that runs on a schedule, when a condition holds, or after other tasks. It needs a body. A new task is suspended
 * until it is {@linkplain Task#resume resumed}.
 *
 * <pre>{@code
 * session.tasks().createOrAlter(TaskSpec.named("load_orders")
 *         .every(Duration.ofMinutes(5))
 *         .when("SYSTEM$STREAM_HAS_DATA('arrivals')")
 *         .body("INSERT INTO orders SELECT id, total FROM arrivals"))
 *     .resume();
 * }</pre>
 *
 * <p>A spec that is read back has {@code '***'} in the place of each literal secret. Altering the task with such a text
 * unchanged keeps its secrets.
 */
public final class TaskSpec extends ObjectSpec<TaskSpec> {
    private static final Key<Settings> SETTINGS = new Key<>("settings");
    private static final Key<List<Name>> AFTER = new Key<>("after");
    private static final Key<Name> FINALIZES = new Key<>("finalizes");
    private static final Key<Name> WAREHOUSE = new Key<>("warehouse");

    /** Whether a run of a graph may start before the last one has ended. */
    public enum OverlapPolicy {
        /** A run that falls due during another is passed over. */
        NO_OVERLAP,
        /** A run is passed over only while the root itself is running. */
        ALLOW_CHILD_OVERLAP,
        /** No run is passed over. */
        ALLOW_ALL_OVERLAP
    }

    /** The text of each clause and option, by its name in SQL. */
    private record Settings(Map<String, String> byName) {
        @Override
        public String toString() {
            Map<String, String> masked = new TreeMap<>(byName);
            masked.replaceAll((name, text) -> name.equals("CONFIG") ? maskedConfig(text) : SecretMask.sql(text));
            return masked.toString();
        }

        /** Text that is not JSON cannot be searched for secrets. */
        private static String maskedConfig(String text) {
            try {
                Json.parse(text, true);
                return SecretMask.json(text);
            } catch (FirnException notJson) {
                return "***";
            }
        }
    }

    private TaskSpec(Values values) {
        super(values, TaskSpec::new);
    }

    /** Starts the spec of a task. */
    public static TaskSpec named(String name) {
        return new TaskSpec(Values.named(Name.parse(name)));
    }

    /** Returns the body. */
    public Optional<String> body() {
        return setting("AS");
    }

    /** Sets the body: one statement, or {@code BEGIN statement; ... END}. It runs in the task's schema, as its owner. */
    public TaskSpec body(String sql) {
        return setting("AS", sql);
    }

    /** Returns the condition. */
    public Optional<String> when() {
        return setting("WHEN");
    }

    /** Skips the runs for which an SQL condition is not true. A root without a schedule runs whenever it is true. */
    public TaskSpec when(String condition) {
        return setting("WHEN", condition);
    }

    /** Returns the schedule as SQL has it: {@code "5 MINUTES"} or {@code "USING CRON 0 3 * * * UTC"}. */
    public Optional<String> schedule() {
        return setting("SCHEDULE");
    }

    /** Runs the task at an interval of whole seconds, up to eight days, counted from when it is resumed. */
    public TaskSpec every(Duration interval) {
        long seconds = whole(interval, ChronoUnit.SECONDS);
        return setting("SCHEDULE", seconds % 60 == 0 ? seconds / 60 + " MINUTES" : seconds + " SECONDS");
    }

    /** Runs the task by a cron expression: {@code "minute hour day month weekday"}. */
    public TaskSpec cron(String expression, ZoneId zone) {
        return setting(
                "SCHEDULE", "USING CRON " + expression + " " + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()));
    }

    /** Returns the predecessors. */
    public List<Name> after() {
        return get(AFTER).orElse(List.of());
    }

    /** Runs the task once these others, in its own schema, have succeeded. */
    public TaskSpec after(String... predecessors) {
        return after(List.of(predecessors));
    }

    /** Sets the predecessors, which may be none. */
    public TaskSpec after(List<String> predecessors) {
        return with(
                AFTER,
                predecessors.isEmpty()
                        ? null
                        : predecessors.stream().map(Name::parse).toList());
    }

    /** Returns the root of the graph whose runs this task ends. */
    public Optional<Name> finalizes() {
        return get(FINALIZES);
    }

    /** Makes this the task that ends each run of a root's graph, after failures too. */
    public TaskSpec finalizes(String root) {
        return with(FINALIZES, Name.parse(root));
    }

    /** Returns the warehouse of the task's session. */
    public Optional<Name> warehouse() {
        return get(WAREHOUSE);
    }

    /** Sets the warehouse of the task's session. */
    public TaskSpec warehouse(String name) {
        return with(WAREHOUSE, Name.parse(name));
    }

    /** Returns the configuration of the graph. */
    public Optional<String> config() {
        return setting("CONFIG");
    }

    /** Gives a root a JSON object, which the tasks of its graph read with SYSTEM$GET_TASK_GRAPH_CONFIG. */
    public TaskSpec config(String json) {
        return setting("CONFIG", json);
    }

    /** Returns the overlap policy, if it is set. */
    public Optional<OverlapPolicy> overlapPolicy() {
        return setting("OVERLAP_POLICY").map(OverlapPolicy::valueOf);
    }

    /** Says whether the runs of a root's graph may overlap. The default is NO_OVERLAP. */
    public TaskSpec overlapPolicy(OverlapPolicy policy) {
        return setting("OVERLAP_POLICY", policy.name());
    }

    /** Returns the timeout, if it is set. */
    public Optional<Duration> timeout() {
        return setting("USER_TASK_TIMEOUT_MS").map(Long::valueOf).map(Duration::ofMillis);
    }

    /** Fails a run of this task that takes longer. The default is an hour; the most, and what zero means, is seven days. */
    public TaskSpec timeout(Duration timeout) {
        return setting("USER_TASK_TIMEOUT_MS", Long.toString(whole(timeout, ChronoUnit.MILLIS)));
    }

    /** Returns the number of retries, if it is set. */
    public Optional<Integer> retries() {
        return setting("TASK_AUTO_RETRY_ATTEMPTS").map(Integer::valueOf);
    }

    /** Says how often, up to 30, a run of a root's graph starts again from the tasks that failed. The default is never. */
    public TaskSpec retries(int times) {
        return setting("TASK_AUTO_RETRY_ATTEMPTS", Integer.toString(times));
    }

    /** Returns how many failed runs in a row suspend the root, if that is set. */
    public Optional<Integer> suspendAfterFailures() {
        return setting("SUSPEND_TASK_AFTER_NUM_FAILURES").map(Integer::valueOf);
    }

    /** Says how many failed runs in a row suspend the root. The default is 10, and 0 is never. */
    public TaskSpec suspendAfterFailures(int runs) {
        return setting("SUSPEND_TASK_AFTER_NUM_FAILURES", Integer.toString(runs));
    }

    /** Returns the pause between the runs of a triggered task, if it is set. */
    public Optional<Duration> minimumTriggerInterval() {
        return setting("USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS")
                .map(Long::valueOf)
                .map(Duration::ofSeconds);
    }

    /** Sets the pause between the runs of a root that has a condition and no schedule. The default is 30 seconds. */
    public TaskSpec minimumTriggerInterval(Duration pause) {
        return setting(
                "USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS", Long.toString(whole(pause, ChronoUnit.SECONDS)));
    }

    /** Returns a parameter of the task's session, if it is set. */
    public Optional<String> sessionParameter(String name) {
        return setting(name.toUpperCase(Locale.ROOT));
    }

    /** Sets a parameter of the task's session, such as TIMEZONE or QUERY_TAG. */
    public TaskSpec sessionParameter(String name, String value) {
        return setting(name.toUpperCase(Locale.ROOT), value);
    }

    /** Returns the text of the body, the condition and the options, by their names in SQL. */
    @Internal
    public Map<String, String> settings() {
        return get(SETTINGS).map(Settings::byName).orElse(Map.of());
    }

    /** Sets one of the {@link #settings}. */
    @Internal
    public TaskSpec setting(String name, String text) {
        Map<String, String> changed = new TreeMap<>(settings());
        changed.put(name, Objects.requireNonNull(text));
        return with(SETTINGS, new Settings(Collections.unmodifiableMap(changed)));
    }

    private Optional<String> setting(String name) {
        return Optional.ofNullable(settings().get(name));
    }

    private static long whole(Duration time, ChronoUnit unit) {
        if (time.isNegative()
                || time.toDays() > Integer.MAX_VALUE
                || !time.truncatedTo(unit).equals(time)) {
            throw ErrorCode.INVALID_OPTION.error("A task takes a positive whole number of "
                    + unit.name().toLowerCase(Locale.ROOT) + " here, and not " + time);
        }
        return time.dividedBy(unit.getDuration());
    }
}
