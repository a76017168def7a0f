package dev.firn.cli.internal.command;

import dev.firn.JobResult;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.runtime.spi.HostedLakehouse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParentCommand;

/** A subcommand of {@code firn}. It opens the lakehouse, and prints rows to standard output and its errors to standard error. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    @SuppressWarnings("NullAway.Init") // Picocli sets it before the call.
    FirnCommand firn;

    final Terminal terminal() {
        return firn.terminal();
    }

    /** Runs work in a session that Ctrl-C closes, reports its failure, and returns the exit code. */
    int inSession(ToIntFunction<Session> work) {
        return inLakehouse(lake -> {
            try (Session session = lake.session()) {
                return work.applyAsInt(session);
            }
        });
    }

    int inLakehouse(ToIntFunction<HostedLakehouse> work) {
        try (HostedLakehouse lake = HostedLakehouse.of(firn.open())) {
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

    /** Waits for the first row, and then hands the printing to {@code when}, which runs it. */
    void print(Rows rows, Consumer<Runnable> when) {
        // Most failures come with the first row, and then not even a header should print.
        boolean empty = !rows.iterator().hasNext();
        when.accept(() -> write(rows.fields(), empty ? List.of() : rows));
    }

    private void write(List<Field> fields, Iterable<Row> rows) {
        try {
            firn.format().write(fields, rows, terminal().out(), terminal().err()::println);
            terminal().out().flush();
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
        terminal()
                .err()
                .println(prefix + "error " + error.code() + " [" + error.sqlState() + "]: " + error.getMessage());
        if (terminal().environment().containsKey("FIRN_DEBUG")) {
            error.printStackTrace(terminal().err());
        }
    }
}
