package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.sql.spi.parse.DeepStack;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one session's statements, scripts and typed calls, for real or as a dry run. It holds the state that they pass on
 * to each other, and those of them that have not ended. {@code Session} documents the public methods.
 */
public class Interpreter implements StatementRunner, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Interpreter.class);

    private final LakehouseParts engine;
    private final Set<Execution> live = ConcurrentHashMap.newKeySet();
    private final SessionTransactions transactions;
    private volatile SessionState state;
    private boolean closed;

    public Interpreter(LakehouseParts engine, SessionState state) {
        this.state = state;
        this.engine = engine;
        this.transactions = new SessionTransactions(engine.catalog());
    }

    /** Returns a handle by which one statement is run, and by which another thread can cancel it alone. */
    public Execution newExecution() {
        return new Execution(this, engine);
    }

    /** Returns the state as the last statement left it. It is not to be changed. */
    public SessionState state() {
        return state;
    }

    public long execute(String sql, @Nullable Object... parameters) {
        return drain(statement(SqlText.of(sql), parameters));
    }

    public Rows query(String sql, @Nullable Object... parameters) {
        return statement(SqlText.of(sql), parameters).rows();
    }

    private Result statement(SqlText text, @Nullable Object @Nullable ... parameters) {
        // A lone null argument arrives as a null array.
        List<@Nullable Object> values =
                parameters == null ? Collections.singletonList(null) : Arrays.asList(parameters);
        return newExecution().statement(text, values, Duration.ZERO);
    }

    /** Reads a result to its end, as an error may come with any row, and returns its update count. */
    public static long drain(Result result) {
        try (Rows rows = result.rows()) {
            rows.forEach(row -> {});
        }
        return result.updateCount().orElse(0);
    }

    public void executeScript(String script, Consumer<Rows> results, Consumer<String> messages) {
        // Cancelling a script between two of its statements must stop it too.
        try (Execution whole = newExecution()) {
            admit(whole);
            for (SqlText text : Parser.split(script)) {
                try {
                    whole.checkCancelled();
                    report(statement(text), results, messages);
                } catch (FirnException e) {
                    throw text.explain(e.at(text.start()));
                }
            }
        }
    }

    private static void report(Result result, Consumer<Rows> results, Consumer<String> messages) {
        try (Rows rows = result.rows()) {
            List<String> labels = rows.fields().stream().map(Field::name).toList();
            if (result.updateCount().isPresent() && labels.equals(List.of("status"))) {
                rows.forEach(row -> messages.accept(row.toString()));
            } else {
                results.accept(rows);
                drain(result);
            }
        }
    }

    /** Returns this session's instance of a part of the typed API. */
    protected final <A> A api(Class<A> api) {
        return engine.registry().api(api, this);
    }

    @Override
    public <T> T run(StatementHandler.Effect effect, Function<StatementContext, T> work) {
        return newExecution().call(effect, work);
    }

    /** Reads on behalf of a tool, and leaves no trace in the session, such as a last query. */
    public <T> T peek(Function<StatementContext, T> work) {
        SessionState before = state;
        T result = run(StatementHandler.Effect.READ, work);
        adopt(before);
        return result;
    }

    /** Parses a statement as running it would. */
    public Statement parse(String sql, List<@Nullable Object> parameters) {
        SqlText text = SqlText.of(sql);
        Bindings bindings =
                new Bindings(parameters.stream().map(BindValues::constant).toList(), state.variables());
        try {
            return DeepStack.call(() -> engine.registry().parse(text, bindings));
        } catch (RuntimeException e) {
            throw text.explain(Failures.of(e));
        }
    }

    /** Tells whether a statement changes rows, and nothing else. */
    public boolean isDml(Statement statement) {
        return Set.of("INSERT", "INSERT ALL", "UPDATE", "DELETE", "MERGE").contains(statement.command());
    }

    /** Returns the columns of a query without running it; nothing for any other statement. */
    public Optional<List<Field>> describe(String sql, List<@Nullable Object> parameters) {
        Statement statement = parse(sql, parameters);
        if (!(statement instanceof Statement.Select select)
                || !select.command().equals("SELECT")
                || engine.registry().command(select).effect() != StatementHandler.Effect.READ) {
            return Optional.empty();
        }
        return Optional.of(
                peek(context -> context.binder().query(select.query()).fields()));
    }

    /**
     * Makes all that follows a {@linkplain StatementContext#isDryRun dry run}. The statements share one transaction that
     * never commits, so each sees what the earlier ones define.
     */
    public void beginDryRun() {
        state = state.forDryRun();
    }

    public boolean isReadOnly() {
        return transactions.readOnly;
    }

    /** Makes the session refuse, or take again, the statements that change anything stored. */
    public void setReadOnly(boolean readOnly) {
        transactions.readOnly = readOnly;
    }

    @Override
    public Rows stream(Function<StatementContext, Rows> query) {
        return newExecution().stream(query);
    }

    public <T> T transaction(Supplier<T> work) {
        // Only the commit's own failures are translated: what the caller's code throws reaches it as it is.
        AtomicBoolean working = new AtomicBoolean();
        try (Execution whole = newExecution()) {
            admit(whole);
            return transactions.atomically(state, whole::checkCancelled, () -> {
                working.set(true);
                T result = work.get();
                working.set(false);
                return result;
            });
        } catch (RuntimeException e) {
            throw working.get() ? e : Failures.of(e);
        }
    }

    /** Tells whether an explicit transaction is open. */
    public boolean inTransaction() {
        return transactions.isOpen();
    }

    SessionTransactions transactions() {
        return transactions;
    }

    public void cancel() {
        live.forEach(Execution::cancel);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        cancel();
        live.forEach(Execution::close);
        transactions.close();
        try {
            engine.temporaries().end(state.id());
        } catch (RuntimeException e) {
            LOG.warn("A session's temporary tables were left for upkeep to drop", e);
        }
    }

    synchronized void admit(Execution execution) {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The session is closed");
        }
        live.add(execution);
    }

    void ended(Execution execution) {
        live.remove(execution);
    }

    void adopt(SessionState next) {
        state = next;
    }
}
