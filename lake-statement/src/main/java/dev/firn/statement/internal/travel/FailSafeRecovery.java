package dev.firn.statement.internal.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.DroppedObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Travel;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ObjectTypes;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** SYSTEM$RECOVER_TABLE, which clones a state of a table that Time Travel or Fail-safe still keeps. */
final class FailSafeRecovery {
    static final String NAME = "SYSTEM$RECOVER_TABLE";

    private final StatementContext context;
    private final Name name;

    private FailSafeRecovery(Name name, StatementContext context) {
        this.name = name;
        this.context = context;
    }

    static String run(TableArguments arguments, StatementContext context) {
        arguments.declare("TABLE_NAME", "NEW_NAME", "TIMESTAMP");
        FailSafeRecovery recovery = new FailSafeRecovery(name(arguments, "TABLE_NAME", context), context);
        Name target = name(arguments, "NEW_NAME", context);
        TimeTravel moments = new TimeTravel(context);
        TableSource rows = arguments
                .syntax("TIMESTAMP")
                .map(node -> moments.point(moments.evaluate(new Travel(false, "TIMESTAMP", node, node.position()))))
                .map(recovery::at)
                .orElseGet(recovery::lastDropped);

        CatalogObject<?> original = rows.table().owner();
        context.rights().require(original, Privilege.OWNERSHIP);
        Traits traits = Traits.PLAIN.withLifetime(original.traits().lifetime());
        CatalogObject<Kinds.Table> table = context.objects()
                .create(Kinds.TABLE, target, new Kinds.Table(Clones.isIceberg(original, context)), "", traits, false);
        Clones.share(Clones.inherit(table, original, context), rows, Set.of(), context);
        return "Table " + target.last() + " successfully recovered.";
    }

    static Name name(TableArguments arguments, String parameter, StatementContext context) {
        Position position = arguments.required(parameter).position();
        String text = arguments.required(parameter, SqlType.VARCHAR, String.class);
        return context.qualify(Kinds.TABLE, new ObjectName(Name.parse(text), position));
    }

    private TableSource lastDropped() {
        return dropped().stream()
                .findFirst()
                .flatMap(dropped -> rows(dropped.object()))
                .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                        .error("No dropped table " + name + " is in Time Travel or Fail-safe")
                        .on(name)
                        .withRemedy("To recover earlier rows of a table that exists, give a timestamp too."));
    }

    /** Of the tables that have had the name, the first to be dropped after the point comes first, and the present one last. */
    private TableSource at(HistoryPoint point) {
        List<CatalogObject<?>> holders = new ArrayList<>();
        dropped().stream()
                .filter(dropped -> dropped.droppedOn().isAfter(point.time()))
                .forEach(dropped -> holders.add(0, dropped.object()));
        context.transaction().objects().findAny(Kinds.TABLE, name).ifPresent(holders::add);
        return holders.stream()
                .flatMap(holder -> rows(holder).stream())
                .flatMap(rows -> at(point, rows).stream())
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_STATE
                        .error("Neither Time Travel nor Fail-safe holds table " + name + " as of " + point.time())
                        .on(name));
    }

    private Optional<TableSource> at(HistoryPoint point, TableSource rows) {
        Instant horizon = context.transaction()
                .tables()
                .timelines()
                .failSafeHorizon(rows.table().owner());
        return new TimeTravel(context).toClone(rows.table(), point, horizon);
    }

    /** Returns the tables that were dropped under the name and are still kept, the last first. */
    private List<DroppedObject> dropped() {
        return context.objects().dropped().all().stream()
                .filter(dropped -> dropped.object().name().equals(name)
                        && context.now().isBefore(dropped.keptUntil())
                        && rows(dropped.object()).isPresent())
                .toList();
    }

    private Optional<TableSource> rows(CatalogObject<?> object) {
        return ObjectTypes.of(context).cloner(object).storesRows()
                ? context.transaction().tables().dropped().tableOf(object).map(TableSource::of)
                : Optional.empty();
    }
}
