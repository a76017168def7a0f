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
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.Ddl;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.iceberg.Table;

/** A dynamic table as one session reaches it. */
final class SessionDynamicTable implements DynamicTable {
    private final Name name;
    private final StatementRunner runner;

    SessionDynamicTable(Name name, StatementRunner runner) {
        this.name = name;
        this.runner = runner;
    }

    private CatalogObject<DynamicTableDefinition> find(Privilege needed, StatementContext context) {
        return context.require(DynamicTableDefinition.KIND, name, needed);
    }

    @Override
    public Name name() {
        return name;
    }

    @Override
    public DynamicTableSpec spec() {
        return runner.run(
                Effect.READ,
                context -> Ddl.describe(new DynamicTableService(), find(Privilege.MONITOR, context), context));
    }

    @Override
    public RefreshResult refresh() {
        return runner.run(
                Effect.ALONE,
                context -> new RefreshRun(context, RefreshTrigger.MANUAL, Position.NONE)
                        .refresh(find(Privilege.OPERATE, context)));
    }

    @Override
    public RefreshResult refreshFull() {
        return runner.run(Effect.ALONE, context -> {
            CatalogObject<DynamicTableDefinition> table = find(Privilege.OPERATE, context);
            return new RefreshRun(context, RefreshTrigger.MANUAL, Position.NONE)
                    .forcing(table)
                    .refresh(table);
        });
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
        runner.run(Effect.DEFINE, context -> {
            change.accept(new Suspensions(context), find(Privilege.OPERATE, context));
            return true;
        });
    }

    @Override
    public DynamicTableStatus status() {
        return runner.run(
                Effect.READ,
                context -> TableStatus.of(List.of(find(Privilege.MONITOR, context)), context)
                        .get(0));
    }

    @Override
    public List<RefreshResult> history() {
        return historyWithFailures().stream()
                .flatMap(attempt -> attempt.result().stream())
                .toList();
    }

    @Override
    public List<RefreshReport> historyWithFailures() {
        return runner.run(
                Effect.READ,
                context -> RefreshHistory.of(find(Privilege.MONITOR, context), context).stream()
                        .map(event -> event.report(name, context.rights()))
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
        return runner.run(Effect.READ, context -> context.transaction().tables().load(find(Privilege.SELECT, context)));
    }
}
