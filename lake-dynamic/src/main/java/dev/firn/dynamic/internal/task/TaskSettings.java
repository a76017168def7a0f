package dev.firn.dynamic.internal.task;

import dev.firn.api.Position;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.statement.spi.session.SessionParameter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The settings of a task as text: its body, its condition, its {@link TaskOption}s and the parameters of its session. */
final class TaskSettings {
    /** The default of each option and parameter, by its name. */
    private static final Map<String, String> INITIAL = new TreeMap<>();

    static {
        Stream.of(TaskOption.values()).forEach(option -> INITIAL.put(option.name(), option.initial()));
        Stream.of(SessionParameter.values()).forEach(parameter -> INITIAL.put(parameter.name(), parameter.initial()));
    }

    private TaskSettings() {}

    /** Returns the names of the options and parameters. */
    static Set<String> names() {
        return Set.copyOf(INITIAL.keySet());
    }

    /** Returns a setting's default, which is empty if it has none. */
    static String initial(String name) {
        return INITIAL.getOrDefault(name, "");
    }

    /** Tells whether a setting has one value twice, or none twice. The layout of SQL does not count. */
    static boolean same(String name, Optional<String> one, Optional<String> other) {
        boolean sql = name.equals(TaskDefinition.BODY) || name.equals(TaskDefinition.CONDITION);
        return one.equals(other) || (sql && Parser.sameTokens(one.orElse(""), other.orElse("")));
    }

    static boolean isNumber(String name) {
        return initial(name).matches("\\d+");
    }

    /** Reads and checks the options and parameters that a statement gives. */
    static Map<String, String> read(Options options) {
        options.unsupported("ERROR_INTEGRATION", "SUCCESS_INTEGRATION", "LOG_LEVEL");
        Map<String, String> settings = new TreeMap<>();
        for (TaskOption option : TaskOption.values()) {
            option.read(options).ifPresent(value -> settings.put(option.name(), value));
        }
        for (SessionParameter parameter : SessionParameter.values()) {
            parameter.read(options).ifPresent(value -> settings.put(parameter.name(), value));
        }
        return settings;
    }

    /** Checks the settings of a spec from Java as those of a statement are checked, and gives them the same spelling. */
    static Map<String, String> checked(Map<String, String> given) {
        Map<String, String> settings = new TreeMap<>();
        List<Option> others = new ArrayList<>();
        given.forEach((name, text) -> {
            switch (name) {
                case TaskDefinition.BODY -> settings.put(name, body(text));
                case TaskDefinition.CONDITION -> settings.put(name, condition(text));
                default -> others.add(new Option(name, value(name, text), Position.NONE));
            }
        });
        Options options = new Options(others, Position.NONE);
        settings.putAll(read(options));
        options.finish();
        return settings;
    }

    private static Option.Value value(String name, String text) {
        return isNumber(name) && text.matches("\\d+")
                ? new Option.Numeric(new BigDecimal(text))
                : new Option.Text(text);
    }

    /** The body is checked by itself first, so that an error's position is counted from its own start. */
    private static String body(String text) {
        Parser.taskBody(SqlText.of(text));
        Statement.Create task =
                (Statement.Create) Parser.statement(SqlText.of("CREATE TASK t AS " + text), Bindings.NONE);
        return new Options(task.options(), Position.NONE)
                .text(TaskDefinition.BODY)
                .orElseThrow();
    }

    private static String condition(String text) {
        Parser.expression(text);
        return SourceMap.NONE.stored(text);
    }
}
