package dev.firn.statement.internal.warehouse;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Cluster;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.Warehouse;
import dev.firn.engine.spi.Warehouses;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.DefinitionSpec;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The statements on warehouses. A warehouse is either DuckDB, which the lakehouse's settings size, or a Trino cluster. So
 * the options by which Snowflake sizes and suspends one are checked and shown, but have no meaning.
 */
public final class WarehouseStatements {
    private static final String SIZE = "WAREHOUSE_SIZE";
    private static final String SIZES = "X-?SMALL|SMALL|MEDIUM|LARGE|X{1,3}-?LARGE|X[2-6]LARGE|[2-6]X-LARGE";
    private static final List<String> NUMBERS =
            List.of("AUTO_SUSPEND", "MIN_CLUSTER_COUNT", "MAX_CLUSTER_COUNT", "MAX_CONCURRENCY_LEVEL");
    private static final List<String> FLAGS =
            List.of("AUTO_RESUME", "INITIALLY_SUSPENDED", "ENABLE_QUERY_ACCELERATION", "WAIT_FOR_COMPLETION");
    private static final List<String> WORDS = List.of(SIZE, "WAREHOUSE_TYPE", "SCALING_POLICY");
    private static final Set<String> STATE_CHANGES = Set.of("SUSPEND", "RESUME", "RESUME IF SUSPENDED");

    private static final WarehouseService SERVICE = new WarehouseService();

    private enum Type {
        EMBEDDED,
        TRINO;

        static Type of(Warehouse warehouse) {
            return warehouse.cluster().isPresent() ? TRINO : EMBEDDED;
        }
    }

    private WarehouseStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(Kinds.WAREHOUSE, WarehouseStatements::print)
                .on("CREATE", Statement.Create.class, DEFINE, WarehouseStatements::create)
                .on(
                        "DROP",
                        Statement.OnObject.class,
                        DEFINE,
                        (drop, context) -> DdlStatements.drop(SERVICE, drop, context))
                .on("USE", Statement.OnObject.class, READ, WarehouseStatements::use)
                .alter(WarehouseStatements::alter)
                .operatedBy(action -> action instanceof Alteration.Other other && STATE_CHANGES.contains(other.words()))
                .show(WarehouseStatements::show)
                .describe(WarehouseStatements::describe)
                .install(registry);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        SqlAdapter<DefinitionSpec<Warehouse>> sql = SqlAdapter.ofOptions(
                (options, unused) -> read(create.name().name(), options, context), (warehouse, ddl) -> {});
        return DdlStatements.create(SERVICE, sql, create, context);
    }

    private static Warehouse read(Name name, Options options, StatementContext context) {
        Optional<Cluster> cluster = Optional.empty();
        if (options.choice("TYPE", Type.class).orElse(Type.EMBEDDED) == Type.TRINO) {
            if (name.equals(Kinds.DEFAULT_WAREHOUSE)) {
                throw options.invalid("TYPE", "must be EMBEDDED for " + Kinds.DEFAULT_WAREHOUSE);
            }
            cluster = Optional.of(ClusterOptions.read(options, Optional.empty(), context));
            Warehouses.clusters().requireInstalled();
        }
        return new Warehouse(declared(options, Map.of()), cluster);
    }

    private static String print(CatalogObject<Warehouse> warehouse, boolean qualified, StatementContext context) {
        DdlWriter ddl = new DdlWriter();
        warehouse
                .definition()
                .cluster()
                .ifPresent(cluster -> ClusterOptions.write(cluster, ddl.option("TYPE", Type.TRINO), context));
        new TreeMap<>(warehouse.definition().properties())
                .forEach((name, value) -> ddl.option(name, WORDS.contains(name) ? value : DdlWriter.sql(value)));
        return ddl.comment(warehouse.comment()).text(warehouse.kind(), warehouse.name(), qualified);
    }

    private static Map<String, String> declared(Options options, Map<String, String> before) {
        options.unsupported("RESOURCE_MONITOR", "STATEMENT_TIMEOUT_IN_SECONDS", "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS");
        Map<String, String> properties = new TreeMap<>(before);
        NUMBERS.forEach(name ->
                options.integer(name, 0, Integer.MAX_VALUE).ifPresent(value -> properties.put(name, value.toString())));
        FLAGS.forEach(name -> options.flag(name).ifPresent(value -> properties.put(name, value.toString())));
        WORDS.forEach(name -> options.keyword(name).ifPresent(value -> properties.put(name, value)));
        if (!properties.getOrDefault(SIZE, "SMALL").matches(SIZES)) {
            throw options.invalid(SIZE, "must be a size from XSMALL to X6LARGE");
        }
        return properties;
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        Optional<CatalogObject<Warehouse>> found =
                DdlStatements.find(Kinds.WAREHOUSE, alter.name(), alter.ifExists(), context);
        if (alter.action() instanceof Alteration.Set set) {
            found.ifPresent(old -> {
                Options options = new Options(set.options(), alter.position());
                Warehouse before = old.definition();
                if (options.choice("TYPE", Type.class)
                        .filter(type -> type != Type.of(before))
                        .isPresent()) {
                    throw options.invalid("TYPE", "cannot be changed").withRemedy("Create another warehouse.");
                }
                Optional<Cluster> cluster =
                        before.cluster().map(same -> ClusterOptions.read(options, Optional.of(same), context));
                CatalogObject<Warehouse> changed = old.withDefinition(
                                new Warehouse(declared(options, before.properties()), cluster))
                        .withComment(options.text("COMMENT").orElse(old.comment()));
                options.finish();
                context.objects().update(changed);
            });
        } else if (!(alter.action() instanceof Alteration.Other other && STATE_CHANGES.contains(other.words()))) {
            throw ErrorCode.UNSUPPORTED
                    .error("ALTER WAREHOUSE supports only SET, SUSPEND and RESUME")
                    .at(alter.position());
        }
        return Result.done();
    }

    private static Result use(Statement.OnObject use, StatementContext context) {
        context.session()
                .useWarehouse(
                        Optional.of(context.require(Kinds.WAREHOUSE, use.name()).name()));
        return Result.done();
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        Warehouse warehouse = context.require(Kinds.WAREHOUSE, describe.name()).definition();
        Map<String, String> shown =
                new LinkedHashMap<>(Map.of("TYPE", Type.of(warehouse).name()));
        warehouse.cluster().ifPresent(cluster -> shown.putAll(ClusterOptions.shown(cluster, context)));
        shown.putAll(new TreeMap<>(warehouse.properties()));
        return new Listing<Map.Entry<String, String>>()
                .text("property", Map.Entry::getKey)
                .text("value", Map.Entry::getValue)
                .result(List.copyOf(shown.entrySet()));
    }

    private static Result show(Statement.Show show, StatementContext context) {
        Listing<CatalogObject<Warehouse>> listing = new Listing<CatalogObject<Warehouse>>()
                .text("name", warehouse -> warehouse.name().last())
                .text("state", warehouse -> "STARTED")
                .text("type", warehouse -> Type.of(warehouse.definition()))
                .text("size", warehouse -> warehouse.definition().properties().get(SIZE))
                .text(
                        "is_default",
                        warehouse -> ShowFilter.yesOrNo(warehouse.name().equals(Kinds.DEFAULT_WAREHOUSE)))
                .text("is_current", warehouse -> ShowFilter.yesOrNo(WarehouseService.isCurrent(warehouse, context)));
        for (String name : List.of("AUTO_SUSPEND", "AUTO_RESUME")) {
            listing = listing.text(
                    name.toLowerCase(Locale.ROOT),
                    warehouse -> warehouse.definition().properties().get(name));
        }
        return listing.instant("created_on", CatalogObject::createdOn)
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .result(ShowFilter.objects(Kinds.WAREHOUSE, show, context));
    }
}
