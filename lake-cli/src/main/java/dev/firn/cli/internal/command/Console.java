package dev.firn.cli.internal.command;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import java.io.IOException;
import java.util.List;
import java.util.function.ToIntFunction;
import picocli.CommandLine.ExitCode;

/** One command's session, and where its output goes: rows to standard output, errors to standard error. */
final class Console {
    private final FirnCommand firn;
    private final Terminal terminal;

    Console(FirnCommand firn) {
        this.firn = firn;
        this.terminal = firn.terminal();
    }

    /** Runs work in a session that Ctrl-C closes, reports its failure, and returns the exit code. */
    int inSession(ToIntFunction<Session> work) {
        try (Lakehouse lake = firn.open();
                Session session = lake.session()) {
            Runtime.getRuntime().addShutdownHook(new Thread(lake::close, "firn-interrupt"));
            return work.applyAsInt(session);
        } catch (FirnException e) {
            report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    void print(Rows rows) {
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

    void report(String file, FirnException error) {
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
