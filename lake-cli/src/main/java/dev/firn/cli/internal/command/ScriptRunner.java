package dev.firn.cli.internal.command;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ExitCode;

/** Runs scripts in one session: rows go to standard output, messages and errors to standard error. */
final class ScriptRunner {
    private record Script(String file, String text) {}

    private final FirnCommand firn;
    private final Terminal terminal;
    private final List<Script> scripts = new ArrayList<>();

    ScriptRunner(FirnCommand firn) {
        this.firn = firn;
        this.terminal = firn.terminal();
    }

    /** Adds a script; its file is the empty string if it has none. */
    void add(String file, String text) {
        scripts.add(new Script(file, text));
    }

    /** Returns the exit code. */
    int run() {
        String file = "";
        try (Lakehouse lake = firn.open();
                Session session = lake.session()) {
            Thread onInterrupt = new Thread(lake::close, "firn-interrupt");
            Runtime.getRuntime().addShutdownHook(onInterrupt);
            for (Script script : scripts) {
                file = script.file();
                session.executeScript(script.text(), this::print, terminal.err()::println);
            }
            return ExitCode.OK;
        } catch (FirnException e) {
            report(file, e);
            return ExitCode.SOFTWARE;
        }
    }

    private void print(Rows rows) {
        try {
            // Most failures come with the first row, and then not even a header should print.
            boolean empty = !rows.iterator().hasNext();
            firn.format().write(rows.fields(), empty ? List.of() : rows, terminal.out());
            terminal.out().flush();
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write the result: " + e.getMessage())
                    .causedBy(e);
        }
    }

    private void report(String file, FirnException error) {
        String place = error.position()
                .map(position -> ":" + position.line() + ":" + position.column())
                .orElse("");
        String prefix = file.isEmpty() ? "" : file + place + ": ";
        terminal.err().println(prefix + "error " + error.code() + " [" + error.sqlState() + "]: " + error.getMessage());
        if (terminal.environment().containsKey("FIRN_DEBUG")) {
            error.printStackTrace(terminal.err());
        }
    }
}
