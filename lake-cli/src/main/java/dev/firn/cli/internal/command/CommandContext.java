package dev.firn.cli.internal.command;

import dev.firn.JobResult;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.ExitCode;

/** One command's session, and where its output goes: rows to standard output, errors to standard error. */
final class CommandContext {
    private final FirnCommand firn;
    private final Terminal terminal;

    CommandContext(FirnCommand firn) {
        this.firn = firn;
        this.terminal = firn.terminal();
    }

    /** Runs work in a session that Ctrl-C closes, reports its failure, and returns the exit code. */
    int inSession(ToIntFunction<Session> work) {
        return inLakehouse(lake -> {
            try (Session session = lake.session()) {
                return work.applyAsInt(session);
            }
        });
    }

    int inLakehouse(ToIntFunction<OpenLakehouse> work) {
        try (OpenLakehouse lake = (OpenLakehouse) firn.open()) {
            Runtime.getRuntime().addShutdownHook(new Thread(lake::close, "firn-interrupt"));
            return work.applyAsInt(lake);
        } catch (FirnException e) {
            report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    /** Reports each failure of a job, under the name of what failed. */
    void report(JobResult job) {
        job.failure().stream()
                .flatMap(first -> Stream.concat(Stream.of(first), Stream.of(first.getSuppressed())))
                .filter(FirnException.class::isInstance)
                .map(FirnException.class::cast)
                .forEach(failure -> report(failure.object().orElse(job.name()), failure));
    }

    void print(Rows rows) {
        print(rows, Runnable::run);
    }

    /** Waits for the first row, and then has the printing run. */
    void print(Rows rows, Consumer<Runnable> when) {
        // Most failures come with the first row, and then not even a header should print.
        boolean empty = !rows.iterator().hasNext();
        when.accept(() -> write(rows.fields(), empty ? List.of() : rows));
    }

    private void write(List<Field> fields, Iterable<Row> rows) {
        try {
            firn.format().write(fields, rows, terminal.out(), terminal.err()::println);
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
