package dev.firn.statement.spi;

import dev.firn.api.Rows;
import dev.firn.catalog.spi.Transaction;
import java.util.function.Function;

/** How a typed API does its work: exactly as a statement of its session would. */
public interface StatementRunner {
    /** Runs the work in a context, and commits as the effect says. It may run again after a conflict. */
    <T> T run(StatementHandler.Effect effect, Function<StatementContext, T> work);

    /** Runs a query, whose rows may stream from the context's workspace and must be closed. */
    Rows stream(Function<StatementContext, Rows> query);

    /** Runs the work as a {@linkplain StatementContext#isDryRun dry run}, in a transaction that is thrown away. */
    default <T> T dryRun(Function<StatementContext, T> work) {
        return run(StatementHandler.Effect.READ, context -> {
            try (Transaction discarded =
                    context.engine().catalog().begin(context.session().role())) {
                discarded.tables().rehearse();
                return work.apply(context.with(discarded).with(context.session().forDryRun()));
            }
        });
    }

    /** Returns a runner by which a running statement calls a typed API. The work commits with that statement. */
    static StatementRunner within(StatementContext context) {
        return new StatementRunner() {
            @Override
            public <T> T run(StatementHandler.Effect effect, Function<StatementContext, T> work) {
                return work.apply(context);
            }

            @Override
            public Rows stream(Function<StatementContext, Rows> query) {
                return query.apply(context);
            }
        };
    }
}
