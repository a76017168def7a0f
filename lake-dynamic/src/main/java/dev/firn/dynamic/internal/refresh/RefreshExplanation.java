package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.definition.KeptState;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.FullRefreshReason;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.dynamic.internal.fold.GroupFold;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.Fingerprint;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.dynamic.internal.state.StateCuts;
import dev.firn.dynamic.internal.state.StateTables;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.explain.Explanation;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** EXPLAIN of a dynamic table: its query's operators, and how each will refresh. No data file is read. */
public final class RefreshExplanation {
    private RefreshExplanation() {}

    /** Explains a table that exists. */
    public static Result explain(
            CatalogObject<DynamicTableDefinition> table, StatementContext context, Position position) {
        IcebergTables tables = context.transaction().tables();
        StoredQueryBinder.Bound bound = new StoredQueryBinder(context, position)
                .bind(table.name(), table.definition().query(), upstream -> TableSource.of(tables.load(upstream)));
        if (!BoundQuery.shape(bound.plan()).equals(table.definition().query().columns())) {
            throw ErrorCode.INVALID_STATE
                    .error("The query of " + table.name() + " no longer gives the table's columns")
                    .at(position);
        }
        return explain(
                table.definition(), bound, tables.load(table).columns(), Optional.of(tables.load(table)), context);
    }

    /** Explains a table with this definition, whose query is bound, and which has these rows if it exists. */
    public static Result explain(
            DynamicTableDefinition definition,
            StoredQueryBinder.Bound bound,
            List<TableColumn> columns,
            Optional<IcebergTable> rows,
            StatementContext context) {
        BoundQuery query = new BoundQuery(bound.plan(), columns, bound.binder(), definition);
        Optional<String> full =
                definition.lastingFullReason().or(() -> query.obstacle().map(Object::toString));
        IdentityHashMap<Plan, String> states = states(query, definition, rows, context);
        return Explanation.annotated(
                query.plan(),
                context.workspace(),
                "refresh",
                full.map(reason -> "FULL: " + reason).orElseGet(() -> incremental(definition)),
                operator -> full.isPresent()
                        ? inFull(operator, query)
                        : rule(operator, query, definition)
                                + Optional.ofNullable(states.get(operator))
                                        .map(state -> "; " + state)
                                        .orElse(""));
    }

    private static IdentityHashMap<Plan, String> states(
            BoundQuery query,
            DynamicTableDefinition definition,
            Optional<IcebergTable> rows,
            StatementContext context) {
        KeptState kept = rows.flatMap(table ->
                        definition.frontier().filter(last -> last.fingerprint().equals(Fingerprint.of(query, table))))
                .flatMap(Frontier::state)
                .orElse(KeptState.NONE);
        return new StateCuts(query, definition.frozen().isPresent(), new PlanSizes(SizeThreshold.of(context.engine())))
                .describe(kept, name -> new StateTables(rows.orElseThrow(), context.transaction()).at(name, kept));
    }

    private static String incremental(DynamicTableDefinition definition) {
        return definition.mode() == RefreshMode.INCREMENTAL
                ? "INCREMENTAL"
                : "INCREMENTAL, unless running the whole query is estimated to be cheaper for the change at hand";
    }

    private static String inFull(Plan operator, BoundQuery query) {
        return FullRefreshReason.at(operator, query.groups().map(StoredGroups::original))
                .map(obstacle -> "rules out incremental refresh, as it has " + obstacle.what())
                .orElse("is computed whole");
    }

    private static String rule(Plan operator, BoundQuery query, DynamicTableDefinition definition) {
        return query.groups()
                .filter(groups -> groups.original().equals(operator))
                .map(groups -> groups.fold()
                        .filter(fold -> definition.frozen().isEmpty())
                        .map(GroupFold::description)
                        .orElse("computes the touched groups again, in the place of those that are stored"))
                .orElseGet(() -> DeltaRule.of(operator).description());
    }
}
