package dev.firn.cli.internal.command;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/** The session variables that a command line sets. Their values are data, and never part of the SQL. */
final class Variables {
    @Option(
            names = {"-D", "--variable"},
            paramLabel = "NAME=TEXT",
            description = "Sets a session variable, which SQL reads as $$NAME.")
    private final Map<String, String> values = new LinkedHashMap<>();

    void setIn(Session session) {
        values.forEach((name, value) -> {
            if (!name.matches("[A-Za-z_][\\w$]*")) {
                throw ErrorCode.INVALID_ARGUMENT.error("'" + name + "' is not the name of a variable");
            }
            session.execute("SET \"" + name.toUpperCase(Locale.ROOT) + "\" = ?", value);
        });
    }
}
