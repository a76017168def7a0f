package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.session.QueryIds;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.parse.DeepStack;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.ErrorValues;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementReads;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one statement or typed call, from its start until its rows are closed. Whoever works in its workspace
 * holds its monitor, so closing it from another thread waits for that work to end.
 */
public final class Execution implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

    private final Interpreter session;
    private final LakehouseParts engine;
    private final Cancellation cancellation = new Cancellation();
    private final Set<Optional<String>> provided = new HashSet<>();
    private final StatementReads reads = new StatementReads();
    private @Nullable Workspace workspace;
    private @Nullable Rows streaming;
    private Runnable onFailure = () -> {};
    private volatile boolean closed;

    Execution(Interpreter session, LakehouseParts engine) {
        this.session = session;
        this.engine = engine;
    }

    /**
     * Runs and commits a statement.
     *
     * @param timeout how long it may take to give its result; zero for no limit
     */
    public Result statement(SqlText text, List<@Nullable Object> parameters, Duration timeout) {
        return statement(
                text,
                timeout,
                () -> parseAndRun(
                        text, parameters.stream().map(BindValues::constant).toList(), 0));
    }

    /** Runs {@code INSERT ... VALUES} as one statement, with its rows once for each list of parameters. */
    public Result insertAll(SqlText text, List<List<@Nullable Object>> parameters, Duration timeout) {
        return statement(text, timeout, () -> {
            List<List<Node>> rows = new ArrayList<>();
            Statement.Insert insert = (Statement.Insert) session.parse(text.text(), parameters.get(0));
            for (List<@Nullable Object> values : parameters) {
                cancellation.check();
                rows.addAll(((Query.Values) ((Statement.Insert) session.parse(text.text(), values)).source()).rows());
            }
            Query all = new Query.Values(rows, insert.source().position());
            return run(
                    new Statement.Insert(
                            insert.table(), false, insert.deleting(), insert.columns(), all, insert.position()),
                    text,
                    0);
        });
    }

    private synchronized Result statement(SqlText text, Duration timeout, Supplier<Result> work) {
        admit();
        StatementTimeout deadline = new StatementTimeout(timeout, cancellation);
        try (deadline) {
            Result result = DeepStack.call(work);
            if (streaming == null) {
                close();
            }
            return result;
        } catch (RuntimeException | Error e) {
            throw text.explain(deadline.explain(fail(e)));
        }
    }

    /** Runs and commits the work of a typed API, whose result must not need the workspace. */
    synchronized <T> T call(Effect effect, Function<StatementContext, T> work) {
        admit();
        try {
            T result = DeepStack.call(() -> transact(effect, work));
            close();
            return result;
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    /** Runs a query of a typed API. Its rows keep the workspace until they are closed. */
    synchronized Rows stream(Function<StatementContext, Rows> query) {
        admit();
        try {
            Rows rows = DeepStack.call(() -> transact(
                    Effect.READ,
                    context -> new ZonedRows(
                            query.apply(context), context.session().zone())));
            streaming = rows;
            return new StreamingRows(rows, this, SqlText.of(""));
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    private void admit() {
        session.admit(this);
        onFailure = session.transactions().onFailure(session.state());
    }

    private Result parseAndRun(SqlText text, List<Expr.Constant> parameters, int depth) {
        Statement statement = engine.registry()
                .parse(text, new Bindings(parameters, session.state().variables()));
        if (!(statement instanceof Statement.Chain chain)) {
            return run(statement, text, depth);
        }
        int last = chain.links().size() - 1;
        for (Statement link : chain.links().subList(0, last)) {
            // Reading the rows stores them for the next statement of the chain. The caller's view of them would close
            // this.
            run(link, text, depth);
            if (streaming != null) {
                streaming.forEach(row -> cancellation.check());
            }
        }
        return run(chain.links().get(last), text, depth);
    }

    private Result run(Statement statement, SqlText text, int depth) {
        if (statement instanceof Statement.Immediate immediate) {
            return immediate(immediate, depth);
        }
        while (true) {
            try {
                return handle(statement, text);
            } catch (FirnException e) {
                if (engine.registry().suppliers().stream()
                        .noneMatch(each -> each.supplies(statement, e) && supply(each, e))) {
                    throw e;
                }
            }
        }
    }

    /** The object commits by itself, whatever transaction the session has open. Returns false the second time. */
    private boolean supply(Registry.ObjectSupplier supplier, FirnException missing) {
        if (session.state().isDryRun()) {
            return session.transactions().rehearse(session.state(), transaction -> {
                supplier.supply(missing, transaction, Optional.empty());
                return provided.add(missing.object());
            });
        }
        try (Workspace own = engine.warehouse().open(cancellation)) {
            engine.catalog().autocommit(Kinds.SYSADMIN, transaction -> {
                supplier.supply(missing, transaction, Optional.of(own));
                return missing;
            });
            return provided.add(missing.object());
        }
    }

    private Result handle(Statement statement, SqlText text) {
        Registry.Command command = engine.registry().command(statement);
        if (session.state().isDryRun() && statement instanceof Statement.Maintain) {
            // Upkeep would begin transactions of its own.
            return Result.done();
        }
        return StatementRetry.isRepeatable(statement, command.effect())
                ? StatementRetry.run(
                        engine.catalog().volumes().cache(), () -> workspace, () -> handle(statement, command, text))
                : handle(statement, command, text);
    }

    private Result handle(Statement statement, Registry.Command command, SqlText text) {
        return transact(command.effect(), context -> {
            Result result = command.handler().execute(statement, context);
            if (command.effect() == Effect.WRITE) {
                StreamConsumption.of(context.transaction()).accept();
            }
            Rows rows = new ZonedRows(
                    context.session().results().keeping(context.queryId(), result.rows()),
                    context.session().zone());
            if (command.effect() == Effect.READ && result.updateCount().isEmpty()) {
                streaming = rows;
                return new Result(new StreamingRows(rows, this, text), result.updateCount());
            }
            // Read before the commit: once that has landed, nothing may fail or be cancelled.
            return new Result(InMemoryRows.of(rows.fields(), rows.toList()), result.updateCount());
        });
    }

    /** Runs EXECUTE IMMEDIATE. Evaluating the text is no statement of its own, so LAST_QUERY_ID does not see it. */
    private Result immediate(Statement.Immediate statement, int depth) {
        ImmediateStatement.requireRoom(depth);
        SessionState before = session.state();
        ImmediateStatement inner = transact(Effect.READ, context -> ImmediateStatement.evaluate(statement, context));
        session.adopt(before);
        try {
            return parseAndRun(inner.text(), inner.parameters(), depth + 1);
        } catch (FirnException e) {
            throw inner.text().explain(e);
        }
    }

    /** The work may be called again after a conflict, and each run starts from the same state. */
    private <T> T transact(Effect effect, Function<StatementContext, T> work) {
        record Run<V>(V result, SessionState state) {}

        reads.onVisibleRows(Set::of);
        SessionState before = session.state();
        engine.temporaries().renew(before.id());
        Run<T> committed = session.transactions().run(effect, before, cancellation, transaction -> {
            release();
            cancellation.check();
            Workspace fresh = engine.warehouse().open(cancellation);
            workspace = fresh;
            SessionState state = before.copy();
            String queryId = QueryIds.of(transaction).newId();
            QueryIds.of(transaction).attribute(queryId);
            T result = work.apply(new StatementContext(
                    engine,
                    state,
                    transaction,
                    fresh,
                    queryId,
                    engine.catalog().clock().instant(),
                    reads));
            cancellation.check();
            if (effect != Effect.ALONE) {
                fresh.requireIntact();
            }
            state.ran(queryId);
            return new Run<>(result, state);
        });

        session.adopt(committed.state());
        return committed.result();
    }

    /** Takes one step through the streaming rows. */
    synchronized <T> T fetch(SqlText text, Supplier<T> step) {
        try {
            cancellation.check();
            if (closed) {
                throw ErrorCode.INVALID_STATE.error("The result is closed");
            }
            return step.get();
        } catch (RuntimeException | Error e) {
            throw text.explain(fail(e));
        }
    }

    private FirnException fail(Throwable thrown) {
        if (!closed) {
            onFailure.run();
        }
        close();
        return ErrorValues.screen(Failures.of(thrown), reads, session.state().actor(), engine.catalog());
    }

    StatementReads reads() {
        return reads;
    }

    /** Tells, without waiting for the monitor, whether {@link #fetch} would fail. */
    boolean hasStopped() {
        return closed || cancellation.isRequested();
    }

    void checkCancelled() {
        cancellation.check();
    }

    /** From any thread, asks the statement to stop. One that has begun to commit goes on. */
    public void cancel() {
        cancellation.request();
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
        session.ended(this);
    }

    private void release() {
        Workspace oldWorkspace = workspace;
        Rows oldRows = streaming;
        workspace = null;
        streaming = null;
        try (oldWorkspace) {
            if (oldRows != null) {
                oldRows.close();
            }
        } catch (RuntimeException e) {
            // The statement may have committed, and then must not be reported as failed.
            LOG.warn("A statement's scratch space could not be freed", e);
        }
    }
}
