package dev.firn.dynamic.internal.task;

import dev.firn.dynamic.TaskSpec.OverlapPolicy;
import dev.firn.sql.spi.syntax.Options;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** What CREATE TASK and ALTER TASK can set. Values are kept as text, in one spelling. */
enum TaskOption {
    SCHEDULE("", (options, name) -> options.text(name).map(text -> checked(text, TaskSchedule::parse, options, name))),
    CONFIG("", (options, name) -> options.text(name).map(text -> checked(text, TaskConfig::check, options, name))),
    OVERLAP_POLICY(
            OverlapPolicy.NO_OVERLAP.name(),
            (options, name) -> options.choice(name, OverlapPolicy.class)
                    .or(() -> options.flag("ALLOW_OVERLAPPING_EXECUTION")
                            .map(allow -> allow ? OverlapPolicy.ALLOW_CHILD_OVERLAP : OverlapPolicy.NO_OVERLAP))),
    USER_TASK_TIMEOUT_MS("3600000", (options, name) -> options.integer(name, 0, 604_800_000)),
    SUSPEND_TASK_AFTER_NUM_FAILURES("10", (options, name) -> options.integer(name, 0, Integer.MAX_VALUE)),
    TASK_AUTO_RETRY_ATTEMPTS("0", (options, name) -> options.integer(name, 0, 30)),
    USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS("30", (options, name) -> options.integer(name, 1, 604_800)),
    // These size serverless compute, and so have no meaning here.
    USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE("", Options::keyword),
    SERVERLESS_TASK_MIN_STATEMENT_SIZE("", Options::keyword),
    SERVERLESS_TASK_MAX_STATEMENT_SIZE("", Options::keyword),
    TARGET_COMPLETION_INTERVAL("", Options::text);

    private final String initial;

    @SuppressWarnings("ImmutableEnumChecker") // The readers have no state.
    private final BiFunction<Options, String, Optional<?>> reader;

    TaskOption(String initial, BiFunction<Options, String, Optional<?>> reader) {
        this.initial = initial;
        this.reader = reader;
    }

    String initial() {
        return initial;
    }

    Optional<String> read(Options options) {
        return reader.apply(options, name()).map(Object::toString);
    }

    private static String checked(String text, Consumer<String> check, Options options, String name) {
        return options.position(name).locate(() -> {
            check.accept(text);
            return text;
        });
    }
}
