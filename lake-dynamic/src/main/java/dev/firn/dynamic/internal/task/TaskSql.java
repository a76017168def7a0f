package dev.firn.dynamic.internal.task;

import dev.firn.api.Name;
import dev.firn.dynamic.TaskSpec;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CREATE TASK, read and written. */
final class TaskSql implements SqlAdapter<TaskSpec> {
    @Override
    public TaskSpec read(Statement.Create create, Options options, StatementContext context) {
        Map<String, String> settings = TaskSettings.read(options);
        for (String clause : List.of(TaskDefinition.BODY, TaskDefinition.CONDITION)) {
            options.text(clause).ifPresent(text -> settings.put(clause, text));
        }
        TaskSpec spec = TaskService.spec(create.name().name(), settings)
                .after(names(TaskService.AFTER, options).stream()
                        .map(Name::toString)
                        .toList());
        spec = options.name(TaskDefinition.WAREHOUSE)
                .map(given -> given.name().toString())
                .map(spec::warehouse)
                .orElse(spec);
        return options.name(TaskDefinition.FINALIZE)
                .map(given -> given.name().toString())
                .map(spec::finalizes)
                .orElse(spec);
    }

    /** Reads a clause that lists tasks. */
    static List<Name> names(String clause, Options options) {
        return options.value(clause).stream()
                .flatMap(names -> names instanceof Option.Sequence list ? list.values().stream() : Stream.of(names))
                .map(value -> {
                    if (!(value instanceof Option.Word word)) {
                        throw options.invalid(clause, "must be the names of tasks");
                    }
                    return word.name();
                })
                .toList();
    }

    @Override
    public void write(TaskSpec spec, DdlWriter ddl) {
        ddl.option(TaskDefinition.WAREHOUSE, spec.warehouse());
        spec.settings().forEach((name, text) -> {
            if (TaskSettings.names().contains(name)) {
                ddl.option(name, TaskSettings.isNumber(name) ? DdlWriter.sql(text) : text);
            }
        });
        ddl.option(TaskDefinition.FINALIZE, spec.finalizes());
        if (!spec.after().isEmpty()) {
            ddl.clause(spec.after().stream().map(Spelling::name).collect(Collectors.joining(", ", "AFTER ", "")));
        }
        spec.when().ifPresent(condition -> ddl.clause("WHEN " + condition));
        ddl.as(spec.body().orElseThrow());
    }
}
