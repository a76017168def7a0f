package dev.firn.dml.internal.describe;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** DESCRIBE TABLE, which also takes the name of anything else that a query can read. */
public final class DescribeTable {
    private DescribeTable() {}

    public static Result execute(Statement.OnObject describe, StatementContext context) {
        Optional<CatalogObject<Kinds.Table>> table =
                context.objects().find(Kinds.TABLE, context.qualify(Kinds.TABLE, describe.name()));
        if (table.isPresent()) {
            return TableListings.describe(context.transaction().tables().load(table.get()));
        }
        TableReference relation = new TableReference.Named(describe.name(), Optional.empty());
        return TableListings.describe(
                context.binder().from(List.of(relation)).scope().visible().stream()
                        .map(entry ->
                                TableColumn.of(entry.name(), entry.column().type()))
                        .toList(),
                List.of());
    }
}
