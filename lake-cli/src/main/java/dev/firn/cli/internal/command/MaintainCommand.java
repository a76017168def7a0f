package dev.firn.cli.internal.command;

import dev.firn.api.FirnException;
import dev.firn.dml.Upkeep;
import dev.firn.dml.UpkeepResult;
import dev.firn.dml.spi.UpkeepFeature;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn maintain [NAME...] [--dry-run]}. */
@Command(name = "maintain", description = "Compacts tables, expires their snapshots, and removes unused files.")
final class MaintainCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "Tables of any kind. Default: the whole lakehouse.")
    private List<String> names = List.of();

    @Option(names = "--dry-run", description = "Only reports what would be done.")
    private boolean dryRun;

    @Override
    public Integer call() {
        return inSession(session -> {
            Upkeep upkeep = session.upkeep().tables(names.toArray(String[]::new));
            List<UpkeepResult> results = (dryRun ? upkeep.dryRun() : upkeep).run();
            print(UpkeepFeature.rows(results));
            List<FirnException> failures = results.stream()
                    .flatMap(result -> result.failure().stream())
                    .toList();
            failures.forEach(failure -> report("", failure));
            return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        });
    }
}
