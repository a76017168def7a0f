package dev.firn.dml.internal.describe;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** DESCRIBE TABLE, which also takes the name of anything else that a query can read. */
public final class DescribeTable {
    private record Described(TableColumn column, boolean inKey) {}

    private static final Listing<Described> COLUMNS = new Listing<Described>()
            .text("name", each -> each.column().name())
            .text("type", each -> each.column().type())
            .text("kind", each -> "COLUMN")
            .text("null?", each -> each.column().nullable() ? "Y" : "N")
            .text("default", each -> each.column().defaultSql())
            .text("primary key", each -> each.inKey() ? "Y" : "N")
            .text("unique key", each -> "N")
            .text("check", each -> null)
            .text("expression", each -> null)
            .text("comment", each -> Optional.of(each.column().comment()).filter(text -> !text.isEmpty()));

    private DescribeTable() {}

    public static Result execute(Statement.OnObject describe, StatementContext context) {
        Optional<CatalogObject<Kinds.Table>> table =
                context.objects().find(Kinds.TABLE, context.qualify(Kinds.TABLE, describe.name()));
        if (table.isPresent()) {
            return columnsOf(context.transaction().tables().load(table.get()));
        }
        TableReference relation = new TableReference.Named(describe.name(), Optional.empty());
        return COLUMNS.result(context.binder().from(List.of(relation)).scope().visible().stream()
                .map(entry -> new Described(
                        TableColumn.of(entry.name(), entry.column().type()), false))
                .toList());
    }

    /** Returns a row for each column of a table. */
    public static Result columnsOf(IcebergTable table) {

        List<TableColumn> columns = table.columns();
        List<Integer> key = table.primaryKey();
        return COLUMNS.result(IntStream.range(0, columns.size())
                .mapToObj(i -> new Described(columns.get(i), key.contains(i)))
                .toList());
    }
}
