package dev.firn.statement.spi.ddl;

import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Everything that the language knows of one kind of object. The package that owns the kind builds one, and its module's
 * feature installs it. Privileges are on the {@link ObjectKind}.
 *
 * <pre>{@code
 * ObjectType.of(service, new WidgetSql()).show(Widgets::show).install(registry);
 * }</pre>
 *
 * @param <D> the definition that the metastore holds
 */
public final class ObjectType<D> implements Feature {
    private final ObjectKind<D> kind;
    private final Printer<D> printer;
    private final List<String> spellings = new ArrayList<>();
    private final Map<String, BiConsumer<Registry, String>> commands = new LinkedHashMap<>();
    private final List<Feature> extras = new ArrayList<>();
    private Cloner cloner = new Cloner() {};
    private Predicate<Alteration> operating = action -> false;
    private boolean answersToTable;

    /** Writes the statements that create an object as it is now. */
    @FunctionalInterface
    public interface Printer<D> {
        String print(CatalogObject<D> object, boolean qualified, StatementContext context);
    }

    private ObjectType(ObjectKind<D> kind, Printer<D> printer) {
        this.kind = kind;
        this.printer = printer;
        spellings.add(kind.label());
    }

    /** Returns a type with CREATE in all its modes, DROP and GET_DDL. */
    public static <D, S extends ObjectSpec<S>> ObjectType<D> of(ObjectService<D, S> service, SqlAdapter<S> sql) {
        return of(service.kind(), (object, qualified, context) -> {
                    S spec = Ddl.describe(service, object, context);
                    return DdlWriter.statement(service.spelling(spec), spec, sql, qualified);
                })
                .on(
                        "CREATE",
                        Statement.Create.class,
                        Effect.DEFINE,
                        (create, context) -> DdlStatements.create(service, sql, create, context))
                .on(
                        "DROP",
                        Statement.OnObject.class,
                        Effect.DEFINE,
                        (drop, context) -> DdlStatements.drop(service, drop, context));
    }

    /** Returns a type with GET_DDL alone, for a kind whose statements do not have the usual shape. */
    public static <D> ObjectType<D> of(ObjectKind<D> kind, Printer<D> printer) {
        return new ObjectType<>(kind, printer);
    }

    /** Lets statements call the kind by other words too, such as ICEBERG TABLE. */
    public ObjectType<D> alsoSpelled(String words) {
        spellings.add(words);
        return this;
    }

    /** Teaches the parser the kind's label, which it needs unless the grammar's {@code objectKind} lists it. */
    public ObjectType<D> newToGrammar() {
        extras.add(registry -> registry.kindWords(kind.label()));
        return this;
    }

    /** Lets ALTER, DROP and DESCRIBE call these objects just TABLE. */
    public ObjectType<D> answersToTable() {
        answersToTable = true;
        return this;
    }

    /** Handles the {@linkplain Statement#command command} of a verb and this kind, in place of any earlier handler. */
    public <S extends Statement> ObjectType<D> on(
            String verb, Class<S> shape, Effect effect, StatementHandler<S> handler) {
        return on(verb, shape, (S each) -> effect, handler);
    }

    /** As the other, for a command whose effect depends on what the statement says. */
    public <S extends Statement> ObjectType<D> on(
            String verb, Class<S> shape, Function<S, Effect> effect, StatementHandler<S> handler) {
        commands.put(verb, (registry, command) -> registry.statement(shape, effect, handler, command));
        return this;
    }

    public ObjectType<D> alter(StatementHandler<Statement.Alter> handler) {
        return on("ALTER", Statement.Alter.class, Effect.DEFINE, handler);
    }

    public ObjectType<D> show(StatementHandler<Statement.Show> handler) {
        return on("SHOW", Statement.Show.class, Effect.READ, handler);
    }

    public ObjectType<D> describe(StatementHandler<Statement.OnObject> handler) {
        return on("DESCRIBE", Statement.OnObject.class, Effect.READ, handler);
    }

    /** Adds UNDROP. */
    public ObjectType<D> undroppable() {
        return on(
                "UNDROP",
                Statement.OnObject.class,
                Effect.DEFINE,
                (undrop, context) -> DdlStatements.undrop(kind, undrop, context));
    }

    /** Says which actions of ALTER take OPERATE. SET and UNSET otherwise take MODIFY, if the kind has it, and all else OWNERSHIP. */
    public ObjectType<D> operatedBy(Predicate<Alteration> actions) {
        operating = actions;
        return this;
    }

    /** Lets queries read these objects. */
    public ObjectType<D> queriedBy(Registry.RelationProvider provider) {
        extras.add(registry -> registry.relation(kind, provider));
        return this;
    }

    /** Says how the objects are cloned with their schema or database, if not just copied. */
    public ObjectType<D> clonedBy(Cloner how) {
        cloner = how;
        return this;
    }

    /** Offers the kind's typed API, which {@code Session} hands out. */
    public <A> ObjectType<D> api(Class<A> api, Function<StatementRunner, A> forSession) {
        extras.add(registry -> registry.api(api, forSession));
        return this;
    }

    @Override
    public void install(Registry registry) {
        registry.kind(kind());
        registry.shared(ObjectTypes.class).add(this);
        commands.forEach((verb, command) -> spellings.forEach(words -> command.accept(registry, verb + " " + words)));
        extras.forEach(extra -> extra.install(registry));
    }

    public ObjectKind<D> kind() {
        return kind;
    }

    public List<String> spellings() {
        return List.copyOf(spellings);
    }

    Cloner cloner() {
        return cloner;
    }

    public boolean isOperating(Alteration action) {
        return operating.test(action);
    }

    boolean isCalledTable() {
        return answersToTable;
    }

    /** Returns the statements that create an object of this kind. */
    String print(CatalogObject<?> object, boolean qualified, StatementContext context) {
        return printer.print(context.objects().as(kind, object), qualified, context);
    }
}
