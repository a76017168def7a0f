package dev.firn.statement.spi.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.ancestry.DeletedKeyTables;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.table.FileRewriter;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.DefinitionSpec;
import dev.firn.statement.spi.ddl.ObjectService;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What CREATE ... CLONE does alike for every kind of object. */
public final class Clones {
    private final Statement.Create create;
    private final StatementContext context;
    private final Options options;
    private final Option.Source source;

    public Clones(Statement.Create create, StatementContext context) {
        if (!create.columns().isEmpty()
                || !create.primaryKey().isEmpty()
                || create.query().isPresent()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A clone takes neither columns nor a query")
                    .at(create.name().position());
        }
        this.create = create;
        this.context = context;
        this.options = new Options(create.options(), create.position());
        this.source = options.source("CLONE").orElseThrow();
    }

    /** Returns the options, for the caller to read its own before it creates the clone. */
    public Options options() {
        return options;
    }

    public Option.Source source() {
        return source;
    }

    /** Returns the rows of the source, at the moment that the statement names. */
    public TableSource rows(CatalogObject<?> original) {
        TimeTravel moments = new TimeTravel(context);
        Optional<Resolver.Moment> moment = source.travel().map(moments::evaluate);
        TableSource read = TimeTravel.open(original, moment, context);
        return moment.map(past -> moments.toClone(read, past)).orElse(read);
    }

    /**
     * Creates the clone, with the original's comment and parameters unless the statement gives others. The original may
     * be what it replaces, so the caller has read all of it by now.
     *
     * @param fill runs unless IF NOT EXISTS found the name taken
     */
    public <T> Result create(
            ObjectService<T, ?> service, CatalogObject<?> original, T definition, Consumer<CatalogObject<T>> fill) {
        context.rights().requireClone(original);
        if (create.existing() == CreateMode.ALTER) {
            throw ErrorCode.UNSUPPORTED
                    .error("CREATE OR ALTER of a clone is not supported")
                    .at(create.position());
        }
        String spelling = create.kind();
        DefinitionService<T> cloning = new DefinitionService<>(service.kind()) {
            @Override
            public String spelling(DefinitionSpec<T> spec) {
                return spelling;
            }

            @Override
            public Set<Lifetime> lifetimes() {
                return service.lifetimes();
            }

            @Override
            public List<ObjectParameter> parameters() {
                return service.parameters();
            }

            @Override
            public void create(Declaration<T, DefinitionSpec<T>> declaration) {
                CatalogObject<T> clone = declaration.create(definition);
                if (!parameters().isEmpty()) {
                    requireNoLongerLived(clone, original);
                }
                fill.accept(inherit(clone, original, context));
            }
        };
        DefinitionSpec<T> spec = DefinitionSpec.of(create.name().name(), definition);
        return DdlStatements.create(cloning, DdlStatements.complete(spec, cloning, create, options), create, context);
    }

    private static void requireNoLongerLived(CatalogObject<?> clone, CatalogObject<?> original) {
        if (clone.traits().lifetime() == Lifetime.PERMANENT && original.traits().lifetime() != Lifetime.PERMANENT) {
            throw original.error(
                            ErrorCode.INVALID_STATEMENT,
                            "is "
                                    + original.traits().lifetime().name().toLowerCase(Locale.ROOT)
                                    + ", and cannot be cloned to a permanent object")
                    .withRemedy("Write CREATE TRANSIENT.");
        }
    }

    /** Gives a new object the comment and the parameters of another, where it has none of its own. */
    public static <T> CatalogObject<T> inherit(
            CatalogObject<T> clone, CatalogObject<?> original, StatementContext context) {
        Map<ObjectParameter, String> parameters =
                new HashMap<>(original.traits().parameters());
        parameters.putAll(clone.traits().parameters());
        CatalogObject<T> heir = clone.withComment(clone.comment().isEmpty() ? original.comment() : clone.comment())
                .withTraits(Retention.fitted(new Traits(clone.traits().lifetime(), parameters)));
        context.objects().update(heir);
        return heir;
    }

    /** Gives a new object a table with these rows, sharing their files. */
    public static void share(CatalogObject<?> clone, TableSource rows, Set<Long> alsoKept, StatementContext context) {
        IcebergTable table =
                context.transaction().tables().clones().create(clone, rows.table(), rows.version(), alsoKept);
        DeletedKeyTables.of(context.transaction()).copy(rows.table(), clone);
        if (!context.isDryRun()) {
            FileRewriter.catchUp(table, context.transaction(), context.workspace());
        }
    }

    /** Clones a table, or the rows of a dynamic table, into a table. */
    public static Result table(
            ObjectService<Kinds.Table, ?> service, Statement.Create create, StatementContext context) {
        Clones clones = new Clones(create, context);
        TimeTravel moments = new TimeTravel(context);
        Optional<Resolver.Moment> moment = clones.source.travel().map(moments::evaluate);
        TableSource read = rowsOf(clones.source.name(), moment, context);
        TableSource rows = moment.map(past -> moments.toClone(read, past)).orElse(read);
        CatalogObject<?> original = rows.table().owner();
        Kinds.Table definition = new Kinds.Table(create.kind().contains("ICEBERG") || isIceberg(original, context));
        return clones.create(service, original, definition, clone -> share(clone, rows, Set.of(), context));
    }

    public static boolean isIceberg(CatalogObject<?> table, StatementContext context) {
        return table.is(Kinds.TABLE)
                && context.objects().as(Kinds.TABLE, table).definition().iceberg();
    }

    /** Opens a name as a query would, and refuses what has no stored rows of its own. */
    public static TableSource rowsOf(ObjectName name, Optional<Resolver.Moment> moment, StatementContext context) {
        return name.position().locate(() -> {
            CatalogObject<?> object = context.requireAny(Kinds.TABLE, name);
            if (!object.is(Kinds.VIEW)
                    && context.resolver().table(name, moment) instanceof Resolver.Table table
                    && table.relation() instanceof ScanSource source
                    && source.stored() instanceof TableSource rows) {
                return rows;
            }
            throw object.error(ErrorCode.WRONG_OBJECT_KIND, "is neither a table nor an initialized dynamic table");
        });
    }

    /** Adds CREATE ... CLONE for a kind that has no rows and no Time Travel, such as a stage. */
    public static <T> void install(Registry registry, ObjectKind<T> kind) {
        install(registry, kind, (clone, context) -> {});
    }

    /** As the other, for a kind whose copies have more to stage. */
    public static <T> void install(
            Registry registry, ObjectKind<T> kind, BiConsumer<CatalogObject<T>, StatementContext> fill) {
        registry.statement(
                Statement.Create.class,
                StatementHandler.Effect.DEFINE,
                (create, context) -> {
                    Clones clones = new Clones(create, context);
                    CatalogObject<T> original = context.require(kind, clones.source.name());
                    clones.source.travel().ifPresent(travel -> {
                        throw ErrorCode.WRONG_OBJECT_KIND
                                .error(original.title() + " has no Time Travel")
                                .at(travel.position());
                    });
                    return clones.create(
                            new DefinitionService<>(kind),
                            original,
                            original.definition(),
                            clone -> fill.accept(clone, context));
                },
                "CLONE " + kind.label());
    }
}
