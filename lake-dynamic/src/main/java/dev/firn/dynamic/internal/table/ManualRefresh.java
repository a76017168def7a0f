package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.refresh.RefreshOutcome;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.DdlStatements;
import java.util.List;
import java.util.Optional;

/** ALTER ... REFRESH [FULL]. */
public final class ManualRefresh {
    private record Refreshed(CatalogObject<?> table, RefreshOutcome outcome, int tables) {}

    private static final Listing<Refreshed> REFRESHED = new Listing<Refreshed>()
            .text("dt_name", each -> each.table().name())
            .text("statistics", each -> statistics(each.outcome()))
            .number("refreshed_dt_count", Refreshed::tables)
            .instant("data_timestamp", each -> each.outcome().dataTimestamp());

    private ManualRefresh() {}

    static boolean isAskedBy(Statement.Alter alter) {
        return alter.action().equals(new Alteration.Refresh(Optional.empty()))
                || alter.action().equals(Alteration.REFRESH_FULL);
    }

    public static Effect effect(Statement.Alter alter) {
        return isAskedBy(alter) ? Effect.ALONE : Effect.DEFINE;
    }

    public static Result execute(
            ObjectKind<DynamicTableDefinition> kind, Statement.Alter alter, StatementContext context) {
        List<CatalogObject<DynamicTableDefinition>> tables = alter.names().stream()
                .flatMap(name -> DdlStatements.find(kind, name, alter.ifExists(), context).stream())
                .toList();
        if (tables.isEmpty()) {
            return Result.done();
        } else if (tables.stream().map(CatalogObject::id).distinct().count() < tables.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table is named twice").at(alter.position());
        }
        if (context.isDryRun()) {
            return Result.done();
        }
        RefreshRun run =
                new RefreshRun(context, RefreshTrigger.MANUAL, alter.name().position());
        if (alter.action().equals(Alteration.REFRESH_FULL)) {
            tables.forEach(run::forcing);
        }
        tables.forEach(run::refresh);
        return REFRESHED.result(tables.stream()
                .map(table -> new Refreshed(table, run.refresh(table), run.size()))
                .toList());
    }

    private static String statistics(RefreshOutcome outcome) {
        return outcome.action() == RefreshAction.NO_DATA
                ? "No new data"
                : "{\"insertedRows\":" + (outcome.rowsInserted() + outcome.rowsUpdated())
                        + ",\"copiedRows\":0,\"deletedRows\":" + (outcome.rowsDeleted() + outcome.rowsUpdated()) + "}";
    }
}
