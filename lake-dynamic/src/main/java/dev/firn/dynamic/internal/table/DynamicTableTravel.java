package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Timelines;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.query.ColumnEvolution;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.dynamic.internal.refresh.RefreshWarehouses;
import dev.firn.dynamic.internal.state.StateTables;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Clones and rollbacks of dynamic tables. Rows never move without the frontier that they were computed from, so the next
 * refresh goes on from there.
 */
public final class DynamicTableTravel implements Cloner {
    /**
     * Carries out CREATE ... CLONE. The clone reads the same sources as its original, in whichever schema it is made.
     */
    static Result createClone(Statement.Create create, StatementContext context) {
        Clones clones = new Clones(create, context);
        CatalogObject<DynamicTableDefinition> original =
                context.require(DynamicTableDefinition.KIND, clones.source().name());
        TableSource rows = clones.rows(original);
        DynamicTableDefinition old = original.definition();
        List<String> home = original.name().parts().subList(0, 2);
        boolean moves = !context.qualify(DynamicTableDefinition.KIND, create.name())
                .parts()
                .subList(0, 2)
                .equals(home);
        DynamicTableDefinition.Schedule schedule = ScheduleOptions.set(old.schedule(), clones.options(), context);
        DynamicTableDefinition definition = old.asClone(
                        moves && old.query().schema().isEmpty()
                                ? home
                                : old.query().schema(),
                        context.now())
                .withSchedule(schedule);
        return clones.create(new DynamicTableService(), original, definition, clone -> {
            Clones.share(clone, rows, Set.of(), context);
            CatalogObject<DynamicTableDefinition> shaped = takeColumns(clone, original, context);
            if (!schedule.equals(old.schedule())) {
                RefreshWarehouses.check(clone, context, create.name().position());
            }
            if (!schedule.lag().equals(old.lag())) {
                new StoredQueryBinder(context, create.name().position()).checkLag(clone, schedule.lag());
            }
            frontier(old, rows)
                    .ifPresent(frontier -> moveTo(sharing(frontier, rows.table(), shaped, context), shaped, context));
        });
    }

    @Override
    public Map<String, Long> needs(Original original, StatementContext context) {
        return frontier(definition(original, context), original.rows().orElseThrow())
                .map(Frontier::sources)
                .orElse(Map.of());
    }

    /** In a cloned schema or database, the names that were looked up inside the original are looked up in the clone. */
    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        DynamicTableDefinition old = definition(original, context);

        CatalogObject<DynamicTableDefinition> clone = takeColumns(
                context.objects()
                        .as(DynamicTableDefinition.KIND, copy)
                        .withDefinition(old.asClone(schemaIn(all, old), context.now())),
                original.object(),
                context);
        context.objects().update(clone);
        TableSource rows = original.rows().orElseThrow();
        frontier(old, rows)
                .map(frontier -> sharing(frontier, rows.table(), clone, context))
                .ifPresent(
                        frontier -> moveTo(new Lineage(context).transfer(frontier, clone, all.ids()), clone, context));
    }

    /**
     * A clone of the past comes with the columns of that time, but with the present query. If the present columns would
     * cost it values, it keeps its own until a refresh changes them with the rows. Returns its definition to store.
     */
    private static CatalogObject<DynamicTableDefinition> takeColumns(
            CatalogObject<DynamicTableDefinition> clone, CatalogObject<?> original, StatementContext context) {
        IcebergTable rows = context.transaction().tables().load(clone);
        IcebergTable present = context.transaction().tables().dropped().load(original);
        DynamicTableDefinition.StoredQuery query = clone.definition().query();
        if (!TimeTravel.isRetypedSince(present, rows.version())) {
            ColumnEvolution.change(rows, present.columns(), false)
                    .ifPresent(draft -> context.transaction().tables().change(rows, draft));
            return clone;
        } else if (query.listed() || TimeTravel.isRetypedSince(rows, rows.version())) {
            throw retyped(original);
        }
        return clone.withDefinition(
                clone.definition().withQuery(query.giving(TableSource.of(rows).fields())));
    }

    public static List<String> schemaIn(Cloned all, DynamicTableDefinition original) {
        List<String> schema = original.query().schema();
        int depth = all.from().parts().size();
        return !schema.isEmpty() && schema.subList(0, depth).equals(all.from().parts())
                ? Stream.concat(all.to().parts().stream(), schema.stream().skip(depth))
                        .toList()
                : schema;
    }

    static void rollBack(
            CatalogObject<DynamicTableDefinition> object, IcebergTable table, long snapshot, StatementContext context) {
        if (snapshot == Timelines.EMPTY) {
            throw object.error(ErrorCode.INVALID_STATE, "was not initialized at that point");
        }
        if (TimeTravel.isRetypedSince(table, snapshot)) {
            throw retyped(object);
        }
        moveTo(Frontier.of(table.iceberg(), snapshot), object, context);
    }

    private static FirnException retyped(CatalogObject<?> table) {
        return ErrorCode.INVALID_STATE
                .error("A column of " + table.name()
                        + " has changed its type since that point, and would lose its values")
                .on(table.name())
                .withRemedy("CREATE TABLE ... CLONE at that time gives the rows with their columns of then.");
    }

    private static DynamicTableDefinition definition(Original original, StatementContext context) {
        return context.objects()
                .as(DynamicTableDefinition.KIND, original.object())
                .definition();
    }

    /** Returns what these rows of a table were computed from; nothing if it was not initialized. */
    private static Optional<Frontier> frontier(DynamicTableDefinition definition, TableSource rows) {
        if (rows.version() == rows.table().version()) {
            return definition.frontier();
        }
        return rows.version() == Timelines.EMPTY
                ? Optional.empty()
                : Optional.of(Frontier.of(rows.table().iceberg(), rows.version()));
    }

    /** Gives a clone the state tables that its original has for a frontier, and returns the clone's frontier. */
    private static Frontier sharing(
            Frontier frontier, IcebergTable original, CatalogObject<?> clone, StatementContext context) {
        Transaction transaction = context.transaction();
        return frontier.state()
                .map(state -> new StateTables(transaction.tables().load(clone), transaction).share(original, state))
                .map(frontier::withState)
                .orElse(frontier);
    }

    /** Stores a frontier, and pins those of its snapshots that are still there. */
    private static void moveTo(
            Frontier frontier, CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        Pins pins = Pins.of(context.transaction());
        table.definition()
                .frontier()
                .ifPresent(last -> last.sources().keySet().forEach(source -> pins.release(table.id(), source)));
        frontier.sources()
                .forEach((source, snapshot) -> context.objects()
                        .byId(source)
                        .flatMap(context.transaction().tables()::find)
                        .filter(stored -> stored.has(snapshot))
                        .ifPresent(stored -> pins.hold(new Pins.Pin(table.id(), source, snapshot, Optional.empty()))));
        context.objects().update(table.withDefinition(table.definition().withFrontier(frontier)));
    }
}
