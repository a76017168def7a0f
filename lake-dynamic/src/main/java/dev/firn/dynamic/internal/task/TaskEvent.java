package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.dynamic.TaskRun.State;
import dev.firn.sql.spi.text.SecretMask;
import dev.firn.statement.spi.ErrorValues;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A task's run as it stood at one time. A later event with the same {@link #key} takes its place.
 *
 * @param name the task's, which stays in the history after a drop
 */
record TaskEvent(
        String task,
        Name name,
        String body,
        Optional<String> condition,
        Attempt attempt,
        Instant started,
        Instant deadline,
        Outcome outcome) {
    static final History.Topic<TaskEvent> TOPIC = new History.Topic<>("task", TaskEvent.class, Duration.ofDays(7));

    /**
     * One try at a run of a graph.
     *
     * @param group the same for all the tries of a run
     * @param from SCHEDULE, TRIGGER, EXECUTE_TASK, MANUAL RETRY or AUTOMATIC RETRY
     * @param sealedConfig the encrypted configuration if it holds a secret, which is then masked in the other
     */
    record Attempt(
            String root,
            int graphVersion,
            String group,
            int number,
            String from,
            Instant scheduled,
            Optional<String> config,
            Optional<String> sealedConfig) {
        static Attempt first(CatalogObject<TaskDefinition> root, String from, Instant scheduled) {
            return new Attempt(
                    root.id(),
                    root.definition().state().version(),
                    UUID.randomUUID().toString(),
                    1,
                    from,
                    scheduled,
                    root.definition().setting(TaskOption.CONFIG),
                    Optional.ofNullable(root.definition().sealed().get(TaskOption.CONFIG.name())));
        }

        Attempt again(String cause) {
            return new Attempt(root, graphVersion, group, number + 1, cause, scheduled, config, sealedConfig);
        }

        Optional<String> unsealedConfig(StoredJson json) {
            return sealedConfig.map(json::unseal).or(this::config);
        }

        /** Returns this attempt with these members in place of its configuration's. */
        Attempt overriding(String members, StoredJson json) {
            String whole = TaskConfig.merged(unsealedConfig(json).orElse("{}"), members);
            String masked = SecretMask.json(whole);
            Optional<String> sealed = masked.equals(whole) ? Optional.empty() : Optional.of(json.seal(whole));
            return new Attempt(root, graphVersion, group, number, from, scheduled, Optional.of(masked), sealed);
        }
    }

    /** The error of a run, with the objects that the run had read. Storage format 1 did not record those. */
    record Failure(ErrorCode code, String message, Optional<List<ValueSource>> sources) {
        private static final Pattern VARIABLE = Pattern.compile("(?<![\\w$])\\$[A-Za-z_\"]");

        /** A run with secrets keeps no excerpt of its text, and no value if a secret could be among its values. */
        static Failure of(FirnException error, TaskDefinition task, Attempt attempt, List<ValueSource> sources) {
            boolean inConfig = attempt.sealedConfig().isPresent();
            FirnException kept = error;
            if (inConfig || !task.sealed().isEmpty()) {
                boolean amongValues = inConfig
                        || VARIABLE.matcher(task.setting(TaskDefinition.BODY).orElseThrow())
                                .find();
                FirnException safe = amongValues ? ErrorValues.withoutValue(error) : error;
                kept = safe.code()
                        .error(safe.problem())
                        .at(safe.position().orElse(Position.NONE))
                        .withRemedy(safe.remedy().orElse(""));
            }
            return new Failure(kept.code(), String.valueOf(kept.getMessage()), Optional.of(sources));
        }

        String shownTo(Rights reader) {
            return ErrorValues.shown(code, message, sources, reader);
        }
    }

    record Outcome(
            State state,
            Optional<Instant> completed,
            Optional<String> queryId,
            Optional<String> returnValue,
            Optional<Failure> failure) {
        static Outcome pending(State state) {
            return new Outcome(state, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
        }

        Outcome as(State other) {
            return new Outcome(other, completed, queryId, returnValue, failure);
        }
    }

    static TaskEvent of(
            CatalogObject<TaskDefinition> task, Attempt attempt, Instant now, Duration timeout, State state) {
        return new TaskEvent(
                task.id(),
                task.name(),
                task.definition().shown(TaskDefinition.BODY).orElseThrow(),
                task.definition().shown(TaskDefinition.CONDITION),
                attempt,
                now,
                now.plus(timeout),
                Outcome.pending(state));
    }

    /** Returns the last event of each run, in the order of their starts. One whose process has died counts as cancelled. */
    static List<TaskEvent> latest(List<TaskEvent> events, Instant now) {
        Map<String, TaskEvent> runs = new LinkedHashMap<>();
        events.forEach(event -> runs.put(event.key(), event));
        return runs.values().stream()
                .map(run -> run.outcome.state() == State.EXECUTING && now.isAfter(run.deadline)
                        ? run.with(run.outcome.as(State.CANCELLED))
                        : run)
                .toList();
    }

    TaskEvent with(Outcome other) {
        return new TaskEvent(task, name, body, condition, attempt, started, deadline, other);
    }

    boolean failed() {
        return outcome.failure().isPresent() || outcome.state() == State.CANCELLED;
    }

    private String key() {
        return attempt.group() + " " + attempt.number() + " " + task;
    }
}
