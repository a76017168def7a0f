package dev.firn.dml.internal.records;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.TableWrites;
import dev.firn.dml.internal.write.Target;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A table as one session reaches it. */
public final class SessionTable extends SessionWrites implements ManagedTable {
    private final Name name;
    private final StatementRunner runner;

    private SessionTable(Name name, StatementRunner runner) {
        super(name, runner, Optional.empty());
        this.name = name;
        this.runner = runner;
    }

    /** Looks a table up from the session's current schema. */
    public static ManagedTable open(Name name, StatementRunner runner) {
        Name full = runner.run(
                Effect.READ,
                context -> context.require(Kinds.TABLE, new ObjectName(name, Position.NONE))
                        .name());
        return new SessionTable(full, runner);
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
        return new SessionWrites(name, runner, Optional.of(id));
    }

    @Override
    public boolean hasBatch(String id) {
        return runner.run(
                Effect.READ,
                context ->
                        context.transaction().batches().contains(target(context).table(), id));
    }

    @Override
    public Rows scan() {
        return scan(Expressions.alwaysTrue());
    }

    @Override
    public Rows scan(Expression filter, String... columns) {
        return runner.stream(context -> {
            Target target = readable(context);
            List<Column> all = target.values();
            List<Column> wanted = columns.length == 0
                    ? all
                    : Stream.of(columns)
                            .map(column -> all.get(StoredNames.require(target.table(), column, "The field")))
                            .toList();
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

    private Target readable(StatementContext context) {
        Target target = target(context);
        context.rights().require(target.table().owner(), Privilege.SELECT);
        return target;
    }

    private Target target(StatementContext context) {
        return Target.named(new ObjectName(name, Position.NONE), context);
    }
}
