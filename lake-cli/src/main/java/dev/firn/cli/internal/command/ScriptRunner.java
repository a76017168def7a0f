package dev.firn.cli.internal.command;

import dev.firn.api.FirnException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ExitCode;

/** Runs scripts in one session: rows go to standard output, messages and errors to standard error. */
final class ScriptRunner {
    private record Script(String file, String text) {}

    private final Console console;
    private final Terminal terminal;
    private final List<Script> scripts = new ArrayList<>();

    ScriptRunner(FirnCommand firn) {
        this.console = new Console(firn);
        this.terminal = firn.terminal();
    }

    /** Adds a script; its file is the empty string if it has none. */
    void add(String file, String text) {
        scripts.add(new Script(file, text));
    }

    /** Returns the exit code. */
    int run() {
        return console.inSession(session -> {
            for (Script script : scripts) {
                try {
                    session.executeScript(script.text(), console::print, terminal.err()::println);
                } catch (FirnException e) {
                    console.report(script.file(), e);
                    return ExitCode.SOFTWARE;
                }
            }
            return ExitCode.OK;
        });
    }
}
