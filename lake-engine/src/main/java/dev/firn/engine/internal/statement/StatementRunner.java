package dev.firn.engine.internal.statement;

import java.util.function.Function;

/** How a typed API does its work: exactly as a statement of its session would. */
public interface StatementRunner {
    /** Runs the work in a context, and commits as the effect says. It may run again after a conflict. */
    <T> T run(StatementHandler.Effect effect, Function<StatementContext, T> work);
}
