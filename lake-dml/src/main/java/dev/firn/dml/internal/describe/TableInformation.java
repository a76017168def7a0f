package dev.firn.dml.internal.describe;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.table.TableSource;
import dev.firn.sql.internal.bind.Resolver;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.syntax.ObjectName;
import java.util.Optional;
import java.util.SortedMap;

/** The function that tells other engines where a table is. */
public final class TableInformation {
    public static final String NAME = "SYSTEM$GET_ICEBERG_TABLE_INFORMATION";

    private TableInformation() {}

    public static SqlFunction function(StatementContext context) {
        return SqlFunction.scalar(
                NAME + "(table_name)",
                "Returns JSON text with the location of a table's current Iceberg metadata file.",
                call -> Exprs.of(information(Name.parse(call.constant(0, SqlType.VARCHAR, String.class)), context)));
    }

    private static String information(Name name, StatementContext context) {
        CatalogObject<?> object =
                context.objects().requireAny(Kinds.TABLE, context.session().qualify(Kinds.TABLE, name));
        // An object may own a table that is not its rows, as an external table owns its list of files.
        boolean readsItsTable = !object.is(Kinds.VIEW)
                && context.resolver().table(new ObjectName(name, Position.NONE), Optional.empty())
                        instanceof Resolver.Table resolved
                && resolved.relation() instanceof TableSource;
        if (!readsItsTable) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(object.title() + " is not an Iceberg table")
                    .on(object.name());
        }
        IcebergTable table = context.transaction().tables().load(object);
        SortedMap<String, Object> information = Json.newObject();
        information.put("metadataLocation", table.metadataLocation());
        information.put("status", "success");
        return Json.text(information);
    }
}
