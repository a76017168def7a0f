package dev.firn.dml.internal.upkeep;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.dml.Upkeep;
import dev.firn.dml.UpkeepResult;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Upkeep as a session's typed API offers it. */
public final class SessionUpkeep implements Upkeep {
    private final StatementRunner runner;
    private final UpkeepRequest request;

    public SessionUpkeep(StatementRunner runner) {
        this(runner, UpkeepRequest.ROUTINE);
    }

    private SessionUpkeep(StatementRunner runner, UpkeepRequest request) {
        this.runner = runner;
        this.request = request;
    }

    @Override
    public Upkeep tables(String... names) {
        return new SessionUpkeep(
                runner,
                request.on(Arrays.stream(names)
                        .map(name -> new ObjectName(Name.parse(name), Position.NONE))
                        .toList()));
    }

    @Override
    public Upkeep steps(Step... steps) {
        return new SessionUpkeep(runner, request.only(Set.copyOf(Arrays.asList(steps))));
    }

    @Override
    public Upkeep dryRun() {
        return new SessionUpkeep(runner, request.dry());
    }

    @Override
    public List<UpkeepResult> run() {
        return runner.run(StatementHandler.Effect.ALONE, context -> new UpkeepRun(context, request, Lease.NONE).run());
    }
}
