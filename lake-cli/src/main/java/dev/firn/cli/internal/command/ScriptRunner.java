package dev.firn.cli.internal.command;

import dev.firn.api.FirnException;
import dev.firn.runtime.spi.dryrun.DryRun;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** Runs scripts in one session: rows go to standard output, messages and errors to standard error. */
final class ScriptRunner {
    private record Script(String file, String text) {}

    private final Subcommand command;

    private final Variables variables;
    private final List<Script> scripts = new ArrayList<>();

    ScriptRunner(Subcommand command, Variables variables) {
        this.command = command;
        this.variables = variables;
    }

    /** Adds a script; its file is the empty string if it has none. */
    void add(String file, String text) {
        scripts.add(new Script(file, text));
    }

    /** Returns the exit code. */
    int run() {
        return command.inSession(session -> {
            variables.setIn(session);
            return each(script -> session.executeScript(
                    script.text(), command::print, command.terminal().err()::println));
        });
    }

    /** As {@link #run}, but only checks the statements. */
    int check() {
        try (DryRun dryRun = new DryRun(command.firn.location())) {
            variables.setIn(dryRun.session());
            return each(script -> command.terminal()
                    .err()
                    .println(script.file() + ": statements checked: " + dryRun.check(script.text()) + "."));
        } catch (FirnException e) {
            command.report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    private int each(Consumer<Script> work) {
        for (Script script : scripts) {
            try {
                work.accept(script);
            } catch (FirnException e) {
                command.report(script.file(), e);
                return ExitCode.SOFTWARE;
            }
        }
        return ExitCode.OK;
    }
}
