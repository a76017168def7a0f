package dev.firn.dynamic.internal.view;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.refresh.MaterializedViewRows;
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
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ParameterOptions;
import java.util.List;
import java.util.Optional;

/**
 * Installs materialized views. One is stored as a dynamic table that {@linkplain MaterializedViewRows its readers}
 * refresh.
 */
public final class MaterializedViewFeature implements Feature, Cloner {
    private static final ObjectKind<DynamicTableDefinition> KIND = DynamicTableDefinition.MATERIALIZED_VIEW;

    @Override
    public void install(Registry registry) {
        ObjectType.of(new MaterializedViewService(), new MaterializedViewSql())
                .on(
                        "ALTER",
                        Statement.Alter.class,
                        ManualRefresh::effect,
                        (alter, context) -> alter.action().equals(Alteration.REFRESH_FULL)
                                ? ManualRefresh.execute(KIND, alter, context)
                                : AlterStatements.alter(KIND, alter, context, view -> alter(view, alter, context)))
                .on("CLONE", Statement.Create.class, Effect.DEFINE, (clone, context) -> {
                    throw ErrorCode.INVALID_STATEMENT
                            .error("A materialized view is cloned only with its schema")
                            .at(clone.position());
                })
                .clonedBy(this)
                .show(ShowMaterializedViews::execute)
                .describe((describe, context) -> TableListings.describe(
                        context.transaction().tables().load(context.require(KIND, describe.name()))))
                .queriedBy(MaterializedViewFeature::open)
                .install(registry);
    }

    private static Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        if (moment.isPresent()) {
            throw object.error(ErrorCode.WRONG_OBJECT_KIND, "has no past to read");
        }
        return new MaterializedViewRows(context.objects().as(KIND, object), context);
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
            StorageSql.set(options, new TableStorage(view, context));
            AlterStatements.update(view, options, context);
        } else if (action instanceof Alteration.Unset unset) {
            unset.names().forEach(name -> context.objects().update(ParameterOptions.unset(view, name, List.of())));
        } else if (action.equals(new Alteration.OfTable(new TableAlteration.DropClustering()))) {
            new TableStorage(view, context).clusterBy(List.of());
        } else {
            AlterStatements.move(KIND, view, alter, context);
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
