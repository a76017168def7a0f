package dev.firn.dynamic.internal.statement;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.refresh.Outcome;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.sql.internal.syntax.Statement;
import java.util.List;

/** ALTER DYNAMIC TABLE ... REFRESH. */
final class ManualRefresh {
    private record Refreshed(CatalogObject<?> table, Outcome outcome, int tables) {}

    private static final Listing<Refreshed> REFRESHED = new Listing<Refreshed>()
            .text("dt_name", each -> each.table().name())
            .text("statistics", each -> statistics(each.outcome()))
            .number("refreshed_dt_count", Refreshed::tables)
            .instant("data_timestamp", each -> each.outcome().dataTimestamp());

    private ManualRefresh() {}

    static Result execute(Statement.Alter alter, StatementContext context) {
        List<CatalogObject<Definition>> tables = alter.names().stream()
                .flatMap(name -> Definitions.find(Definition.KIND, name, alter.ifExists(), context).stream())
                .toList();
        if (tables.isEmpty()) {
            return Result.done();
        } else if (tables.stream().map(CatalogObject::id).distinct().count() < tables.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table is named twice").at(alter.position());
        }
        RefreshRun run =
                new RefreshRun(context, RefreshTrigger.MANUAL, alter.name().position());
        tables.forEach(run::refresh);
        return REFRESHED.result(tables.stream()
                .map(table -> new Refreshed(table, run.refresh(table), run.size()))
                .toList());
    }

    private static String statistics(Outcome outcome) {
        return outcome.action() == RefreshAction.NO_DATA
                ? "No new data"
                : "{\"insertedRows\":" + (outcome.rowsInserted() + outcome.rowsUpdated())
                        + ",\"copiedRows\":0,\"deletedRows\":" + (outcome.rowsDeleted() + outcome.rowsUpdated()) + "}";
    }
}
