package dev.firn.dynamic.internal.view;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.dml.internal.define.LayoutOptions;
import dev.firn.dml.internal.define.Storage;
import dev.firn.dml.internal.describe.DescribeTable;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.refresh.MaterializedViewRows;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.table.DefiningQuery;
import dev.firn.dynamic.internal.table.DynamicTableTravel;
import dev.firn.dynamic.internal.table.ManualRefresh;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements of materialized views. A view is a dynamic table that {@linkplain MaterializedViewRows its readers} refresh. */
public final class MaterializedViewFeature implements Cloner {
    private static final ObjectKind<DynamicTableDefinition> KIND = DynamicTableDefinition.MATERIALIZED_VIEW;

    /** A view has no past to read, and its rows can always be computed again. */
    private static final Traits UNKEPT =
            new Traits(Lifetime.TRANSIENT, Map.of(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS, "0"));

    public static void install(Registry registry) {
        registry.relation(KIND, MaterializedViewFeature::open);
        registry.cloner(KIND, new MaterializedViewFeature());
        registry.statement(
                Statement.Create.class, Effect.DEFINE, MaterializedViewFeature::create, "CREATE MATERIALIZED VIEW");
        registry.statement(
                Statement.Alter.class,
                ManualRefresh::effect,
                (alter, context) -> alter.action().equals(Alteration.REFRESH_FULL)
                        ? ManualRefresh.execute(KIND, alter, context)
                        : Alterations.alter(KIND, alter, context, view -> alter(view, alter, context)),
                "ALTER MATERIALIZED VIEW");
        registry.statement(
                Statement.OnObject.class,
                Effect.DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, view -> {}),
                "DROP MATERIALIZED VIEW");
        registry.statement(
                Statement.OnObject.class,
                Effect.READ,
                (describe, context) -> DescribeTable.columnsOf(
                        context.transaction().tables().load(context.require(KIND, describe.name()))),
                "DESCRIBE MATERIALIZED VIEW");
        registry.statement(Statement.Show.class, Effect.READ, ShowMaterializedViews::execute, "SHOW MATERIALIZED VIEW");
        registry.statement(
                Statement.Create.class,
                Effect.DEFINE,
                (clone, context) -> {
                    throw ErrorCode.INVALID_STATEMENT
                            .error("A materialized view is cloned only with its schema")
                            .at(clone.position());
                },
                "CLONE MATERIALIZED VIEW");
    }

    private static Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        if (moment.isPresent()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(object.title() + " has no past to read")
                    .on(object.name());
        }
        return new MaterializedViewRows(context.objects().as(KIND, object), context);
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Definitions.requirePermanent(create);
        Name name = context.qualify(KIND, create.name());
        Options options = new Options(create.options(), create.position());
        TableLayout layout = LayoutOptions.read(options, context);
        DefiningQuery query = DefiningQuery.of(create, name, TargetLag.MANUAL, context);
        if (!query.query().dependsOnSourcesAlone()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A materialized view cannot read the clock, the session or a random value")
                    .at(create.name().position());
        }
        query.query().obstacle().ifPresent(obstacle -> {
            throw ErrorCode.INVALID_STATEMENT
                    .error(obstacle + ", which a materialized view cannot have")
                    .at(create.name().position())
                    .withRemedy("Use a view, or a dynamic table.");
        });
        DynamicTableDefinition definition = new DynamicTableDefinition(
                query.stored(),
                create.text(),
                false,
                new DynamicTableDefinition.Schedule(TargetLag.MANUAL, Optional.empty(), Optional.empty()),
                RefreshMode.AUTO,
                Optional.empty(),
                Optional.empty(),
                query.status(context.now()));
        return Definitions.create(KIND, create, options, definition, UNKEPT, context, view -> {
            context.transaction().tables().create(view, query.columns(), layout);
            new RefreshRun(context, RefreshTrigger.CREATION, create.name().position())
                    .initialize(view, Optional.empty());
        });
    }

    private static void alter(
            CatalogObject<DynamicTableDefinition> view, Statement.Alter alter, StatementContext context) {
        Alteration action = alter.action();
        DynamicTableDefinition definition = view.definition();
        if (action.equals(new Alteration.Other("SUSPEND"))) {
            context.objects()
                    .update(view.withDefinition(definition.withSuspension(
                            Suspension.since(context.now(), Suspension.Reason.USER_SUSPENDED))));
        } else if (action.equals(new Alteration.Other("RESUME"))) {
            definition
                    .suspension()
                    .ifPresent(own -> context.objects()
                            .update(view.withDefinition(definition.withSuspension(own.ended(context.now())))));
        } else if (action instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            new Storage(view, context).set(options);
            context.objects().update(Alterations.set(view, options, List.of(), context));
            options.finish();
        } else if (action instanceof Alteration.Unset unset) {
            unset.names().forEach(name -> context.objects().update(TraitOptions.unset(view, name, List.of())));
        } else if (action.equals(new Alteration.OfTable(new TableAlteration.DropClustering()))) {
            new Storage(view, context).sortBy(List.of());
        } else {
            Alterations.move(KIND, view, alter, context);
        }
    }

    /** The copy has no frontier, so its first reader fills it from whatever its names stand for. */
    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        CatalogObject<DynamicTableDefinition> clone = context.objects().as(KIND, copy);
        DynamicTableDefinition old = clone.definition();
        context.objects()
                .update(clone.withDefinition(old.withQuery(old.query().in(DynamicTableTravel.schemaIn(all, old)))
                        .withStatus(
                                DynamicTableDefinition.Status.of(old.status().revision()))));
    }
}
