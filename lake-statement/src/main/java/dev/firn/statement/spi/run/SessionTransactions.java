package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which transaction each statement of a session runs in: the explicit one that is open, or one of its own. No lock is
 * held while work runs, as the records that a typed call reads may come from the same session.
 */
final class SessionTransactions {
    volatile boolean readOnly;

    private final Catalog catalog;

    /** The session's place among writers. It outlasts an explicit transaction, because the caller retries those. */
    private final WriterTurn turn;

    private volatile @Nullable Open open;

    /** What the statements of a dry run share. It never commits. */
    private @Nullable Transaction rehearsal;

    /** An explicit transaction. */
    private static final class Open {
        final Transaction transaction;

        /** Whether it belongs to {@link #atomically}, which alone may end it. */
        final boolean scoped;

        volatile boolean aborted;

        Open(Transaction transaction, boolean scoped) {
            this.transaction = transaction;
            this.scoped = scoped;
        }
    }

    SessionTransactions(Catalog catalog) {
        this.catalog = catalog;
        this.turn = catalog.newTurn();
    }

    boolean isOpen() {
        return open != null;
    }

    /** Runs one statement. In a transaction of its own, it runs again after a conflict. */
    <T> T run(Effect effect, SessionState state, Cancellation cancellation, Function<Transaction, T> work) {
        if (state.isDryRun()) {
            return rehearse(state, work);
        }
        check(effect);
        if (effect == Effect.DEFINE) {
            commit(cancellation);
        } else if (effect == Effect.WRITE && !state.flag(SessionParameter.AUTOCOMMIT)) {
            begin(state, cancellation);
        }
        Open joined = open;
        T result = joined == null
                ? catalog.autocommit(state.role(), cancellation::check, transaction -> {
                    transaction.tables().expectCommit();
                    return work.apply(transaction);
                })
                : joined.transaction.statement(() -> work.apply(joined.transaction));
        // These come last: once a commit has landed, nothing may fail or be cancelled.
        if (effect == Effect.BEGIN) {
            begin(state, cancellation);
        } else if (effect == Effect.COMMIT) {
            commit(cancellation);
        } else if (effect == Effect.ROLLBACK) {
            rollback();
        }
        return result;
    }

    /** Runs work in the transaction of the session's dry run. */
    <T> T rehearse(SessionState state, Function<Transaction, T> work) {
        if (rehearsal == null) {
            rehearsal = catalog.begin(state.role());
            rehearsal.tables().rehearse();
        }
        Transaction shared = rehearsal;
        return shared.statement(() -> work.apply(shared));
    }

    private void check(Effect effect) {
        if (readOnly && (effect == Effect.WRITE || effect == Effect.DEFINE || effect == Effect.ALONE)) {
            throw ErrorCode.INVALID_TRANSACTION_STATE.error("The connection is read-only");
        }
        Open current = open;
        if (current == null) {
            return;
        } else if (effect == Effect.ALONE) {
            throw ErrorCode.INVALID_TRANSACTION_STATE
                    .error("This statement cannot run inside a transaction")
                    .withRemedy("COMMIT or ROLLBACK first.");
        } else if (current.scoped
                && (effect == Effect.DEFINE || effect == Effect.COMMIT || effect == Effect.ROLLBACK)) {
            throw ErrorCode.INVALID_TRANSACTION_STATE
                    .error("This statement would end the transaction that Session.transaction is running")
                    .withRemedy("Run it before or after. To roll back, throw an exception.");
        }
    }

    /** Runs several statements as one transaction, and all of them again after a conflict. */
    <T> T atomically(SessionState state, Runnable cancellation, Supplier<T> work) {
        if (isOpen()) {
            throw ErrorCode.INVALID_TRANSACTION_STATE
                    .error("A transaction is open already, and transactions do not nest")
                    .withRemedy("COMMIT or ROLLBACK first.");
        }
        return catalog.autocommit(state.role(), cancellation, transaction -> {
            Open scope = new Open(transaction, true);
            open = scope;
            try {
                T result = work.get();
                if (scope.aborted) {
                    throw ErrorCode.INVALID_TRANSACTION_STATE.error(
                            "The transaction was rolled back, as one of its statements failed or its session closed");
                }
                return result;
            } finally {
                open = null;
            }
        });
    }

    /** Returns what to do if a statement that starts now fails, even if that happens while its rows are read. */
    Runnable onFailure(SessionState state) {
        Open joined = open;
        return () -> {
            if (joined != null && joined.equals(open) && state.flag(SessionParameter.TRANSACTION_ABORT_ON_ERROR)) {
                rollback();
            }
        };
    }

    private void begin(SessionState state, Cancellation cancellation) {
        if (open == null) {
            try {
                turn.beforeRun(cancellation::check);
            } catch (RuntimeException e) {
                turn.close();
                throw e;
            }
            Transaction transaction = catalog.begin(state.role(), turn);
            open = new Open(transaction, false);
            transaction.statement(transaction::start);
        }
    }

    private void commit(Cancellation cancellation) {
        Open current = open;
        open = null;
        if (current != null) {
            try (turn) {
                current.transaction.commit(cancellation::check);
            }
        }
    }

    /** A scoped transaction stays open until its work returns, so that the rest of that work does not autocommit. */
    private void rollback() {
        Open current = open;
        if (current == null) {
            return;
        }
        current.aborted = true;
        if (!current.scoped) {
            open = null;
            current.transaction.close();
            turn.close();
        }
    }

    void close() {
        rollback();
        if (rehearsal != null) {
            rehearsal.close();
        }
    }
}
