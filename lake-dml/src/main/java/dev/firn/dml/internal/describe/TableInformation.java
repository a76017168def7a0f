package dev.firn.dml.internal.describe;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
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

        IcebergTable table = StoredTables.require(new ObjectName(name, Position.NONE), context);
        SortedMap<String, Object> information = Json.newObject();
        information.put("metadataLocation", table.metadataLocation());
        information.put("status", "success");
        return Json.text(information);
    }
}
