package dev.firn.dml.internal.records;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.ancestry.BatchIds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.TableSpec;
import dev.firn.dml.TableWrites;
import dev.firn.dml.TypedTable;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A table as one session reaches it. */
public final class SessionTable extends SessionWrites<Record> implements ManagedTable {
    /** The writes under one batch id. */
    private static final class Batch extends SessionWrites<Record> implements TableWrites {
        Batch(Name name, StatementRunner runner, String id) {
            super(name, runner, RecordFormats.ICEBERG, Optional.of(id));
        }
    }

    private final Supplier<TableSpec> spec;

    /** The name is a full one, and the supplier reads the table's current spec. */
    public SessionTable(Name name, StatementRunner runner, Supplier<TableSpec> spec) {
        super(name, runner, RecordFormats.ICEBERG, Optional.empty());
        this.spec = spec;
    }

    @Override
    public TableSpec spec() {
        return spec.get();
    }

    @Override
    public Name name() {
        return name;
    }

    @Override
    public Schema schema() {
        return runner.run(Effect.READ, context -> target(context).table())
                .metadata()
                .schema();
    }

    @Override
    public Table iceberg() {
        return current().iceberg();
    }

    @Override
    public String metadataLocation() {
        return current().metadataLocation();
    }

    @Override
    public TableWrites batch(String id) {
        return new Batch(name, runner, id);
    }

    @Override
    public <T> TypedTable<T> as(Class<T> type) {
        return new SessionTypedTable<>(this, type);
    }

    @Override
    @SuppressWarnings("unchecked")
    public TypedTable<Map<String, @Nullable Object>> asMaps() {
        return as((Class<Map<String, @Nullable Object>>) (Class<?>) Map.class);
    }

    @Override
    public boolean hasBatch(String id) {
        return runner.run(
                Effect.READ,
                context -> BatchIds.of(context.transaction())
                        .contains(target(context).table(), id));
    }

    @Override
    public Rows scan() {
        return scan(Expressions.alwaysTrue());
    }

    @Override
    public Rows scan(Expression filter, String... columns) {
        return scan(
                filter,
                table -> Stream.of(columns)
                        .map(column -> StoredNames.require(table, column, "The field"))
                        .toList());
    }

    /** Returns the rows that pass a filter, with the columns at some ordinals, or with all if none is chosen. */
    Rows scan(Expression filter, Function<IcebergTable, List<Integer>> choice) {
        return runner.stream(context -> {
            TargetTable target = readable(context);
            List<Integer> ordinals = choice.apply(target.table());
            List<Column> wanted = ordinals.isEmpty()
                    ? target.values()
                    : ordinals.stream().map(target.values()::get).toList();
            Plan rows = Plans.filter(target.rows(), Filters.condition(filter, target, context));
            return context.workspace()
                    .query(new Plan.Project(
                            rows,
                            wanted.stream()
                                    .map(column -> new Assignment(column.copy(), column.reference()))
                                    .toList()));
        });
    }

    private IcebergTable current() {
        return runner.run(Effect.READ, context -> readable(context).table());
    }

    private TargetTable readable(StatementContext context) {
        TargetTable target = target(context);
        context.rights().require(target.table().owner(), Privilege.SELECT);
        return target;
    }

    private TargetTable target(StatementContext context) {
        return TargetTable.named(new ObjectName(name, Position.NONE), context);
    }
}
