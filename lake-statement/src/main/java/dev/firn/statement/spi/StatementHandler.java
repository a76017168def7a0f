package dev.firn.statement.spi;

import dev.firn.sql.spi.syntax.Statement;

/**
 * Carries out one command. It stages its changes in the context's transaction, which its caller commits; after a
 * conflict it may be called again with a new one.
 */
@FunctionalInterface
public interface StatementHandler<S extends Statement> {
    Result execute(S statement, StatementContext context);

    /** What a command does to the session's explicit transaction. */
    enum Effect {
        /** It changes no stored object: a query, SHOW, USE. */
        READ,
        /** It changes rows, inside the open transaction. */
        WRITE,
        /** It commits the open transaction, and runs in one of its own. */
        DEFINE,
        /** It runs in transactions of its own, and is refused while one is open. */
        ALONE,
        /** Once it has run, a transaction is open. */
        BEGIN,
        /** Once it has run, the open transaction commits. */
        COMMIT,
        /** Once it has run, the open transaction is discarded. */
        ROLLBACK
    }
}
