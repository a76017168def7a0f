package dev.firn.dml.internal.table;

import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.TableSpec;
import dev.firn.dml.Tables;
import dev.firn.dml.internal.records.SessionTable;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.Ddl;
import dev.firn.statement.spi.ddl.SessionObjects;
import dev.firn.statement.spi.ddl.SourceMap;

/** The tables as one session reaches them. */
final class SessionTables extends SessionObjects<Kinds.Table, TableSpec, ManagedTable> implements Tables {
    private static final TableService SERVICE = new TableService();

    SessionTables(StatementRunner runner) {
        super(SERVICE, runner);
    }

    @Override
    protected ManagedTable handle(CatalogObject<Kinds.Table> table, StatementContext context) {
        Name name = table.name();
        return new SessionTable(
                name,
                runner(),
                () -> runner().run(Effect.READ, later -> spec(later.require(Kinds.TABLE, name), later)));
    }

    @Override
    public ManagedTable createOrAlter(TableSpec spec) {
        return runner().run(
                        Effect.DEFINE, context -> handle(context.require(Kinds.TABLE, alter(spec, context)), context));
    }

    @Override
    public void validate(TableSpec spec) {
        runner().dryRun(context -> NewColumns.areDerived(spec)
                ? Ddl.create(SERVICE, spec, CreateMode.REPLACE, SourceMap.NONE, context)
                : alter(spec, context));
    }

    /** A spec that does not say ICEBERG or not takes the existing table's spelling, which decides the privilege it needs. */
    private static Name alter(TableSpec spec, StatementContext context) {
        TableSpec spelled = context.objects()
                .find(Kinds.TABLE, context.session().qualify(Kinds.TABLE, spec.name()))
                .filter(table ->
                        spec.iceberg().isEmpty() && table.isTemporary() == (spec.lifetime() == Lifetime.TEMPORARY))
                .map(table -> spec.iceberg(table.definition().iceberg()))
                .orElse(spec);
        return Ddl.create(SERVICE, spelled, CreateMode.ALTER, SourceMap.NONE, context)
                .name();
    }
}
