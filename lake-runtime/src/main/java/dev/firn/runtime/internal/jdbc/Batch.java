package dev.firn.runtime.internal.jdbc;

import dev.firn.api.FirnException;
import dev.firn.runtime.internal.jdbc.JdbcStatement.BoundSql;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.run.Execution;
import dev.firn.statement.spi.run.Interpreter;
import dev.firn.statement.spi.session.SessionParameter;
import java.sql.BatchUpdateException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a batch. DML commits once, and the rows of a prepared INSERT are written as one statement's. A batch with
 * any other statement runs entry by entry, as DDL commits by itself.
 */
final class Batch {
    private final OpenSession session;
    private final List<BoundSql> entries;
    private final Duration timeout;
    private final long[] counts;
    private volatile boolean cancelled;
    private volatile @Nullable Execution running;
    private int done;

    Batch(OpenSession session, List<BoundSql> entries, Duration timeout) {
        this.session = session;
        this.entries = entries;
        this.timeout = timeout;
        this.counts = new long[entries.size()];
    }

    long[] run() throws BatchUpdateException {
        boolean atomic = true;
        try {
            List<Statement> statements = entries.stream()
                    .collect(Collectors.toMap(BoundSql::text, entry -> entry, (first, later) -> first))
                    .values()
                    .stream()
                    .map(entry -> session.parse(entry.text(), entry.parameters()))
                    .toList();
            if (statements.size() == 1 && isPlainInsert(statements.get(0))) {
                Result result = next().insertAll(
                                SqlText.of(entries.get(0).text()),
                                entries.stream().map(BoundSql::parameters).toList(),
                                timeout);
                Arrays.fill(counts, Interpreter.drain(result) / counts.length);
                return counts;
            }
            atomic = statements.stream().allMatch(session::isDml)
                    && session.state().flag(SessionParameter.AUTOCOMMIT)
                    && !session.inTransaction();
            return atomic ? session.transaction(this::runEach) : runEach();
        } catch (FirnException e) {
            long[] outcome = Arrays.copyOf(counts, atomic ? counts.length : done);
            if (atomic) {
                Arrays.fill(outcome, java.sql.Statement.EXECUTE_FAILED);
            }
            throw new BatchUpdateException(
                    e.getMessage(), SqlExceptions.state(e, session.inTransaction()), 0, outcome, e);
        }
    }

    /** A subquery could read the rows of earlier entries. */
    private boolean isPlainInsert(Statement statement) {
        return statement instanceof Statement.Insert insert
                && !insert.overwrite()
                && insert.source() instanceof Query.Values
                && !entries.get(0).text().toUpperCase(Locale.ROOT).contains("SELECT");
    }

    private long[] runEach() {
        for (done = 0; done < counts.length; done++) {
            BoundSql entry = entries.get(done);
            counts[done] = Interpreter.drain(next().statement(SqlText.of(entry.text()), entry.parameters(), timeout));
        }
        return counts;
    }

    private Execution next() {
        Execution execution = session.newExecution();
        running = execution;
        if (cancelled) {
            execution.cancel();
        }
        return execution;
    }

    /** From any thread, stops the running entry and those after it. */
    void cancel() {
        cancelled = true;
        Execution execution = running;
        if (execution != null) {
            execution.cancel();
        }
    }
}
