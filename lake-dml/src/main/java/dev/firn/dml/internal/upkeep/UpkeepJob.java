package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.dml.Upkeep.Step;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Routine upkeep of the whole lakehouse, at an interval. */
public record UpkeepJob(String name, Duration interval, Set<Step> steps, StatementRunner runner) implements Job {
    private static final Duration TABLES_INTERVAL = Duration.ofHours(1);

    /** Longer, as it lists every folder and reads every manifest. */
    private static final Duration FILES_INTERVAL = Duration.ofHours(6);

    public static List<Job> all(StatementRunner runner) {
        EnumSet<Step> files = EnumSet.of(Step.REMOVE_ORPHAN_FILES);
        return List.of(
                new UpkeepJob("upkeep/tables", TABLES_INTERVAL, EnumSet.complementOf(files), runner),
                new UpkeepJob("upkeep/files", FILES_INTERVAL, files, runner));
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        return Optional.of(lastRun.map(last -> last.plus(interval)).orElse(Instant.MIN));
    }

    @Override
    public void run(Lease lease) {
        UpkeepRequest request = new UpkeepRequest(List.of(), steps, false, false);
        UpkeepRun.throwFailures(
                runner.run(StatementHandler.Effect.ALONE, context -> new UpkeepRun(context, request, lease).run()));
    }
}
