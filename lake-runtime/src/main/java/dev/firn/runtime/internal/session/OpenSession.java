package dev.firn.runtime.internal.session;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Rows;
import dev.firn.catalog.Catalogs;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upkeep;
import dev.firn.dml.internal.records.SessionTable;
import dev.firn.dml.internal.upkeep.SessionUpkeep;
import dev.firn.dynamic.ChangeStream;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.internal.statement.SessionDynamicTable;
import dev.firn.dynamic.internal.stream.SessionStream;
import dev.firn.external.ExternalTable;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.load.LocalLoad;
import dev.firn.external.internal.table.SessionExternalTable;
import dev.firn.sql.spi.parse.DeepStack;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.Databases;
import dev.firn.statement.Schemas;
import dev.firn.statement.Views;
import dev.firn.statement.spi.Engine;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.session.SessionState;
import dev.firn.volume.Volumes;
import java.nio.file.Path;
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

/** A session: the state that its statements pass on to each other, and those of them that have not ended. */
public final class OpenSession implements Session, StatementRunner {
    private final Engine engine;
    private final Consumer<OpenSession> onClose;
    private final Set<Execution> live = ConcurrentHashMap.newKeySet();
    private final SessionTransactions transactions;
    private volatile SessionState state;
    private boolean closed;

    public OpenSession(Engine engine, Actor actor, Consumer<OpenSession> onClose) {
        this.state = new SessionState(actor);
        this.engine = engine;
        this.transactions = new SessionTransactions(engine.catalog());
        this.onClose = onClose;
    }

    /** Returns a handle by which one statement is run, and by which another thread can cancel it alone. */
    public Execution newExecution() {
        return new Execution(this, engine);
    }

    /** Returns the state as the last statement left it. It is not to be changed. */
    public SessionState state() {
        return state;
    }

    @Override
    public long execute(String sql, @Nullable Object... parameters) {
        return drain(statement(SqlText.of(sql), parameters));
    }

    @Override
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

    @Override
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

    @Override
    public Volumes volumes() {
        return api(Volumes.class);
    }

    @Override
    public Catalogs catalogs() {
        return api(Catalogs.class);
    }

    @Override
    public Databases databases() {
        return api(Databases.class);
    }

    @Override
    public Schemas schemas() {
        return api(Schemas.class);
    }

    @Override
    public Views views() {
        return api(Views.class);
    }

    private <A> A api(Class<A> api) {
        return engine.registry().api(api, this);
    }

    @Override
    public ManagedTable table(String name) {
        return SessionTable.open(Name.parse(name), this);
    }

    @Override
    public List<LoadedFile> load(String table, List<Path> files, String options) {
        return new LocalLoad(Name.parse(table), files, options).run(this);
    }

    @Override
    public ExternalTable externalTable(String name) {
        return new SessionExternalTable(Name.parse(name), this);
    }

    @Override
    public DynamicTable dynamicTable(String name) {
        return new SessionDynamicTable(Name.parse(name), this);
    }

    @Override
    public ChangeStream stream(String name) {
        return new SessionStream(Name.parse(name), this);
    }

    @Override
    public Upkeep upkeep() {
        return new SessionUpkeep(this);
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
            return DeepStack.call(() -> Parser.statement(text, bindings));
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
        return Optional.of(peek(context -> context.binder().query(select.query()).output().stream()
                .map(Column::field)
                .toList()));
    }

    /** Returns a way to check scripts from this session's state. */
    public ScriptCheck newCheck() {
        return new ScriptCheck(engine, state.forDryRun());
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

    @Override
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

    @Override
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
        transactions.rollback();
        try {
            engine.temporaries().end(state.id());
        } catch (RuntimeException e) {
            System.getLogger(OpenSession.class.getName())
                    .log(System.Logger.Level.WARNING, "A session's temporary tables were left for upkeep to drop", e);
        }
        onClose.accept(this);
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
