package dev.firn.dynamic.internal.table;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTableStatus;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.monitor.RefreshHistory;
import dev.firn.dynamic.internal.monitor.TableStatus;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObject;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.iceberg.Table;

/** A dynamic table as one session reaches it. */
final class SessionDynamicTable extends SessionObject<DynamicTableDefinition, DynamicTableSpec>
        implements DynamicTable {

    SessionDynamicTable(Name name, StatementRunner runner) {
        super(new DynamicTableService(), name, runner);
    }

    @Override
    public RefreshResult refresh() {
        return run(
                Effect.ALONE,
                Privilege.OPERATE,
                (table, context) -> new RefreshRun(context, RefreshTrigger.MANUAL, Position.NONE).refresh(table));
    }

    @Override
    public RefreshResult refreshFull() {
        return run(
                Effect.ALONE,
                Privilege.OPERATE,
                (table, context) -> new RefreshRun(context, RefreshTrigger.MANUAL, Position.NONE)
                        .forcing(table)
                        .refresh(table));
    }

    @Override
    public void suspend() {
        operate(Suspensions::suspend);
    }

    @Override
    public void resume() {
        operate(Suspensions::resume);
    }

    private void operate(BiConsumer<Suspensions, CatalogObject<DynamicTableDefinition>> change) {
        run(Effect.DEFINE, Privilege.OPERATE, (table, context) -> {
            change.accept(new Suspensions(context), table);
            return true;
        });
    }

    @Override
    public DynamicTableStatus status() {
        return run(
                Effect.READ,
                Privilege.MONITOR,
                (table, context) -> TableStatus.of(List.of(table), context).get(0));
    }

    @Override
    public List<RefreshResult> history() {
        return historyWithFailures().stream()
                .flatMap(attempt -> attempt.result().stream())
                .toList();
    }

    @Override
    public List<RefreshReport> historyWithFailures() {
        return run(
                Effect.READ,
                Privilege.MONITOR,
                (table, context) -> RefreshHistory.of(table, context).stream()
                        .map(event -> event.report(name(), context.rights()))
                        .toList());
    }

    @Override
    public Table iceberg() {
        return current().iceberg();
    }

    @Override
    public String metadataLocation() {
        return current().metadataLocation();
    }

    private IcebergTable current() {
        return run(
                Effect.READ,
                Privilege.SELECT,
                (table, context) -> context.transaction().tables().load(table));
    }
}
