package dev.firn.dynamic.internal.view;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.monitor.ShowDynamicTables;
import dev.firn.dynamic.internal.refresh.MaterializedViewRows;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.Optional;

/** SHOW MATERIALIZED VIEWS. */
final class ShowMaterializedViews {
    private ShowMaterializedViews() {}

    static Result execute(Statement.Show show, StatementContext context) {
        return ShowDynamicTables.stored(TableListings.loader(context))
                .text("source_database_name", view -> source(view, 0))
                .text("source_schema_name", view -> source(view, 1))
                .text("source_table_name", view -> source(view, 2))
                .instant("refreshed_on", view -> view.definition().dataTimestamp())
                .text("owner", CatalogObject::owner)
                .text("invalid", view -> problem(view, context).isPresent())
                .text("invalid_reason", view -> problem(view, context))
                .text("comment", CatalogObject::comment)
                .text("text", view -> view.definition().text())
                .text("is_secure", view -> false)
                .text("owner_role_type", view -> "ROLE")
                .result(ShowFilter.objects(DynamicTableDefinition.MATERIALIZED_VIEW, show, context));
    }

    private static Optional<String> source(CatalogObject<DynamicTableDefinition> view, int part) {
        return view.definition().status().revision().inputs().stream()
                .findFirst()
                .map(input -> input.name().parts().get(part));
    }

    private static Optional<String> problem(CatalogObject<DynamicTableDefinition> view, StatementContext context) {
        try {
            new MaterializedViewRows(view, context).check();
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e.problem());
        }
    }
}
