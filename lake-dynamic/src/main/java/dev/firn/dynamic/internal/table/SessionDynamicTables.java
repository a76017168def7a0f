package dev.firn.dynamic.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTableStatus;
import dev.firn.dynamic.DynamicTables;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.monitor.RefreshHistory;
import dev.firn.dynamic.internal.monitor.TableStatus;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;
import java.time.Instant;
import java.util.List;

/** The dynamic tables as one session reaches them. */
final class SessionDynamicTables extends SessionObjects<DynamicTableDefinition, DynamicTableSpec, DynamicTable>
        implements DynamicTables {
    SessionDynamicTables(StatementRunner runner) {
        super(new DynamicTableService(), runner);
    }

    @Override
    protected DynamicTable handle(CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        return new SessionDynamicTable(table.name(), runner());
    }

    @Override
    public List<DynamicTableStatus> statuses() {
        return runner().run(
                        Effect.READ,
                        context -> TableStatus.of(
                                context.permitted(DynamicTableDefinition.KIND, Privilege.MONITOR), context));
    }

    @Override
    public List<RefreshReport> history(Instant since, int limit) {
        return runner().run(Effect.READ, context -> RefreshHistory.reports(name -> true, since, limit, context));
    }

    @Override
    public List<RefreshReport> history(String table, Instant since, int limit) {
        return runner().run(Effect.READ, context -> {
            Name name = context.session().qualify(DynamicTableDefinition.KIND, Name.parse(table));
            return RefreshHistory.reports(name::equals, since, limit, context);
        });
    }
}
