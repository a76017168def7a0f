package dev.firn.cli.internal.command;

import dev.firn.JobResult;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import dev.firn.statement.spi.Listing;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn refresh [NAME... | --all]}. */
@Command(
        name = "refresh",
        description = "Runs what is due, once, and refreshes the dynamic tables that would otherwise miss their lag.")
final class RefreshCommand extends Subcommand {
    private static final Listing<RefreshReport> REFRESHES = new Listing<RefreshReport>()
            .text("table", RefreshReport::table)
            .text(
                    "action",
                    report -> report.result()
                            .map(result -> result.action().name())
                            .orElse("FAILED"))
            .number("inserted", report -> report.result().map(RefreshResult::rowsInserted))
            .number("updated", report -> report.result().map(RefreshResult::rowsUpdated))
            .number("deleted", report -> report.result().map(RefreshResult::rowsDeleted))
            .number("millis", report -> report.duration().toMillis())
            .text("note", RefreshCommand::note);

    @Parameters(paramLabel = "NAME", description = "Refreshes these tables and what they read, due or not.")
    private List<String> names = List.of();

    @Option(names = "--all", description = "Refreshes every table that is not suspended, due or not.")
    private boolean all;

    @Override
    public Integer call() {
        if (all && !names.isEmpty()) {
            report("", ErrorCode.INVALID_OPTION.error("Give names or --all, not both"));
            return ExitCode.USAGE;
        }
        return inLakehouse(lake -> {
            List<RefreshReport> reports = new CopyOnWriteArrayList<>();
            lake.addRefreshListener(reports::add);
            List<JobResult> jobs = all || !names.isEmpty()
                    ? lake.refresh(names.stream().map(Name::parse).toList())
                    : lake.runDue();
            print(REFRESHES.result(reports).rows());
            jobs.forEach(this::report);
            return jobs.stream().anyMatch(job -> job.failure().isPresent()) ? ExitCode.SOFTWARE : ExitCode.OK;
        });
    }

    private static Optional<String> note(RefreshReport report) {
        return report.failure()
                .map(failure -> failure.object()
                                .filter(name -> !name.equals(report.table().toString()))
                                .map(name -> name + ": ")
                                .orElse("")
                        + failure.problem())
                .or(() -> report.result().flatMap(RefreshResult::reason));
    }
}
