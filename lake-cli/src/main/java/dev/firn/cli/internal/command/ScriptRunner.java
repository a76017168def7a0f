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

    private final FirnCommand firn;
    private final CommandContext context;
    private final Terminal terminal;
    private final Variables variables;
    private final List<Script> scripts = new ArrayList<>();

    ScriptRunner(FirnCommand firn, Variables variables) {
        this.firn = firn;
        this.context = new CommandContext(firn);
        this.terminal = firn.terminal();
        this.variables = variables;
    }

    /** Adds a script; its file is the empty string if it has none. */
    void add(String file, String text) {
        scripts.add(new Script(file, text));
    }

    /** Returns the exit code. */
    int run() {
        return context.inSession(session -> {
            variables.setIn(session);
            return each(script -> session.executeScript(script.text(), context::print, terminal.err()::println));
        });
    }

    /** As {@link #run}, but only checks the statements. */
    int check() {
        try (DryRun dryRun = new DryRun(firn.location())) {
            variables.setIn(dryRun.session());
            return each(script -> terminal.err()
                    .println(script.file() + ": statements checked: " + dryRun.check(script.text()) + "."));
        } catch (FirnException e) {
            context.report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    private int each(Consumer<Script> work) {
        for (Script script : scripts) {
            try {
                work.accept(script);
            } catch (FirnException e) {
                context.report(script.file(), e);
                return ExitCode.SOFTWARE;
            }
        }
        return ExitCode.OK;
    }
}
