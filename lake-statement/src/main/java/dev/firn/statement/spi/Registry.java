package dev.firn.statement.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementHandler.Effect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that features have added to the language. It is filled once, and then only read. */
public final class Registry {
    private final Set<ObjectKind<?>> kinds = new LinkedHashSet<>();
    private final Map<String, Function<Statement, Command>> commands = new HashMap<>();
    private final Map<String, RelationProvider> relations = new HashMap<>();
    private final Map<String, TableFunction> tableFunctions = new HashMap<>();
    private final List<FunctionProvider> functions = new ArrayList<>();
    private final Map<String, Procedure> procedures = new HashMap<>();
    private final List<JobSource> jobs = new ArrayList<>();
    private final Map<String, SystemView> systemViews = new HashMap<>();
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Map<Class<?>, Function<StatementRunner, ?>> apis = new HashMap<>();
    private final Set<String> kindWords = new HashSet<>();
    private final Set<String> functionNames = new HashSet<>();
    private final List<ObjectSupplier> suppliers = new ArrayList<>();
    private final Authorizer authorizer;
    private BiFunction<Name, StatementContext, List<Routine>> routines = (name, context) -> List.of();
    private Optional<StageReader> stages = Optional.empty();
    private Optional<ChangeTracking> changes = Optional.empty();

    /** A handler, with its effect on the session's transaction. */
    public record Command(Effect effect, StatementHandler<Statement> handler) {}

    /** Opens an object that a query names, at a moment of its history or else as the transaction sees it. */
    @FunctionalInterface
    public interface RelationProvider {
        Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context);
    }

    /** Gives the rows of {@code TABLE(name(...))}. */
    @FunctionalInterface
    public interface TableFunction {
        Plan rows(TableArguments arguments, StatementContext context);
    }

    /** Gives the rows of a view in a database's INFORMATION_SCHEMA. */
    @FunctionalInterface
    public interface SystemView {
        Plan rows(Name database, StatementContext context);
    }

    /** A function that changes the lakehouse, and answers with a line of text. It commits as DDL does. */
    @FunctionalInterface
    public interface Procedure {
        String run(TableArguments arguments, StatementContext context);
    }

    /** Finds a function that is not built in. */
    @FunctionalInterface
    public interface FunctionProvider {
        Optional<SqlFunction> find(Name name, StatementContext context);
    }

    /** Opens {@code @stage/path} in a FROM clause. */
    @FunctionalInterface
    public interface StageReader {
        Relation open(StageReference location, List<Option> options, StatementContext context);
    }

    /** Lists a feature's jobs as they are now. They do their work through the runner, which is a session's. */
    @FunctionalInterface
    public interface JobSource {
        List<Job> jobs(StatementRunner runner);
    }

    /** Makes objects that need not exist until a statement first names them. */
    public interface ObjectSupplier {
        /** Tells whether a statement failed for want of such an object. */
        boolean supplies(Statement statement, FirnException failure);

        /** Stages the object that the failure names. A dry run has no workspace, and gets it without rows. */
        void supply(FirnException failure, Transaction transaction, Optional<Workspace> workspace);
    }

    /** Stands before every handler, and runs it if the session may. */
    @FunctionalInterface
    public interface Authorizer {
        Result run(Statement statement, StatementHandler<Statement> handler, StatementContext context);
    }

    public Registry(Authorizer authorizer, List<Feature> features) {
        this.authorizer = authorizer;
        features.forEach(feature -> feature.install(this));
    }

    /** Adds the handler of some {@linkplain Statement#command commands}. */
    public <S extends Statement> void statement(
            Class<S> shape, Effect effect, StatementHandler<S> handler, String... names) {
        statement(shape, (S each) -> effect, handler, names);
    }

    /** Adds a handler whose effect depends on what the statement says. */
    public <S extends Statement> void statement(
            Class<S> shape, Function<S, Effect> effect, StatementHandler<S> handler, String... names) {
        StatementHandler<Statement> bare = (each, context) -> handler.execute(shape.cast(each), context);
        StatementHandler<Statement> general = (each, context) -> authorizer.run(each, bare, context);
        for (String name : names) {
            add(commands, name, each -> new Command(effect.apply(shape.cast(each)), general));
        }
    }

    /** Declares a kind of object, so that privileges can be granted on it and the catalog knows its flags. */
    public void kind(ObjectKind<?> kind) {
        kinds.add(kind);
    }

    /** Returns the kinds that features have declared, with which the catalog is opened. */
    public List<ObjectKind<?>> kinds() {
        return List.copyOf(kinds);
    }

    /** Lets DDL name a kind of object whose words the grammar does not have. */
    public void kindWords(String words) {
        kindWords.add(words);
    }

    /** Parses a statement of this language. */
    public Statement parse(SqlText text, Bindings bindings) {
        return Parser.statement(text, bindings, kindWords);
    }

    public void relation(ObjectKind<?> kind, RelationProvider provider) {
        add(relations, kind.label(), provider);
    }

    public void procedure(String name, Procedure procedure) {
        add(procedures, name, procedure);
    }

    public Optional<Procedure> findProcedure(Name name) {
        return Optional.ofNullable(procedures.get(name.toString()));
    }

    /** Adds a table function under its bare name; {@code INFORMATION_SCHEMA} may stand before it. */
    public void tableFunction(String name, TableFunction function) {
        add(tableFunctions, name, function);
    }

    public void systemView(String name, SystemView view) {
        add(systemViews, name, view);
    }

    /** Adds a scalar function that needs the statement's context, as the SYSTEM$ functions do. */
    public void function(String name, Function<StatementContext, SqlFunction> function) {
        functionNames.add(name);
        functions((asked, context) ->
                asked.equals(Name.of(name)) ? Optional.of(function.apply(context)) : Optional.empty());
    }

    public void functions(FunctionProvider provider) {
        functions.add(provider);
    }

    /** Says where the overloads of a function that is written in SQL are found. */
    public void routines(BiFunction<Name, StatementContext, List<Routine>> finder) {
        routines = finder;
    }

    List<Routine> findRoutines(Name name, StatementContext context) {
        return routines.apply(name, context);
    }

    public void supplier(ObjectSupplier supplier) {
        suppliers.add(supplier);
    }

    public List<ObjectSupplier> suppliers() {
        return List.copyOf(suppliers);
    }

    public void stages(StageReader reader) {
        stages = Optional.of(reader);
    }

    /** Adds a thread-safe object that a feature's statements share, for as long as the lakehouse is open. */
    public <T> void share(Class<T> type, T object) {
        shared.put(type, object);
    }

    public <T> T shared(Class<T> type) {
        return type.cast(Objects.requireNonNull(shared.get(type)));
    }

    /** Adds a part of the typed API, and how a session gets its own instance of it. */
    public <A> void api(Class<A> api, Function<StatementRunner, A> forSession) {
        apis.put(api, forSession);
    }

    public <A> A api(Class<A> api, StatementRunner session) {
        return api.cast(Objects.requireNonNull(apis.get(api)).apply(session));
    }

    public void changes(ChangeTracking tracking) {
        changes = Optional.of(tracking);
    }

    public ChangeTracking changeTracking() {
        return changes.orElseThrow(() -> ErrorCode.UNSUPPORTED.error("Streams and CHANGES are not supported"));
    }

    public void jobs(JobSource source) {
        jobs.add(source);
    }

    /** Returns the sources of jobs, in the order in which their features were installed. */
    public List<JobSource> jobSources() {
        return List.copyOf(jobs);
    }

    /** Returns the names of the commands, and of the functions, procedures and system views that can read the catalog. */
    public Set<String> names() {
        return Stream.of(
                        commands.keySet(),
                        functionNames,
                        tableFunctions.keySet(),
                        procedures.keySet(),
                        systemViews.keySet().stream()
                                .map(name -> Kinds.INFORMATION_SCHEMA + "." + name)
                                .toList())
                .flatMap(Collection::stream)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static <T> void add(Map<String, T> entries, String name, T entry) {
        if (entries.put(name, entry) != null) {
            throw new IllegalStateException(name + " is installed twice");
        }
    }

    /** Returns the command of a statement, or refuses the statement. */
    public Command command(Statement statement) {
        Function<Statement, Command> command = commands.get(statement.command());
        if (command == null) {
            throw ErrorCode.UNSUPPORTED
                    .error(statement.command() + " is not supported")
                    .at(statement.position());
        }
        return command.apply(statement);
    }

    Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        RelationProvider provider = relations.get(object.kind());
        if (provider == null) {
            throw ErrorCode.UNSUPPORTED.error(object.title() + " cannot be queried");
        }
        return provider.open(object, moment, context);
    }

    Optional<TableFunction> findTableFunction(String name) {
        return Optional.ofNullable(tableFunctions.get(name));
    }

    SystemView systemView(Name name) {
        return Optional.ofNullable(systemViews.get(name.last()))
                .orElseThrow(() -> ErrorCode.UNSUPPORTED
                        .error("View " + name + " is not supported")
                        .withRemedy("INFORMATION_SCHEMA has " + String.join(", ", new TreeSet<>(systemViews.keySet()))
                                + "."));
    }

    Set<String> tableFunctionNames() {
        return tableFunctions.keySet();
    }

    Optional<SqlFunction> findFunction(Name name, StatementContext context) {
        return functions.stream()
                .flatMap(provider -> provider.find(name, context).stream())
                .findFirst();
    }

    StageReader stageReader() {
        return stages.orElseThrow(() -> ErrorCode.UNSUPPORTED.error("Staged files cannot be queried"));
    }
}
