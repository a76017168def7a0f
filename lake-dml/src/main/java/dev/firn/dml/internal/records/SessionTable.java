package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.internal.write.Target;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.StatementHandler.Effect;
import dev.firn.engine.internal.statement.StatementRunner;
import dev.firn.engine.internal.table.TableWriter;
import dev.firn.engine.internal.warehouse.Materialized;
import dev.firn.sql.internal.syntax.ObjectName;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** A table as one session reaches it. */
public final class SessionTable implements ManagedTable {
    private final Name name;
    private final StatementRunner runner;

    private SessionTable(Name name, StatementRunner runner) {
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
        return current().metadata().schema();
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
        return runner.run(Effect.READ, context -> target(context).table());
    }

    private Target target(StatementContext context) {
        return Target.named(new ObjectName(name, Position.NONE), context);
    }

    @Override
    public long append(Iterable<? extends Record> records) {
        AtomicLong seen = new AtomicLong(-1);
        return runner.run(Effect.WRITE, context -> {
            long count = append(records.iterator(), context, seen);
            if (count < seen.get()) {
                throw ErrorCode.INVALID_STATE
                        .error(name + " changed during the append, and the records cannot be read a second time")
                        .withRemedy("Nothing was added; append them again.");
            }
            return count;
        });
    }

    private long append(Iterator<? extends Record> records, StatementContext context, AtomicLong seen) {
        Target target = target(context);
        TableWriter writer = target.writer();
        if (!records.hasNext()) {
            return 0;
        }
        RecordRows rows = new RecordRows(records, target.table());
        Materialized loaded = context.workspace().load(rows.fields(), rows);
        seen.accumulateAndGet(loaded.rowCount(), Math::max);
        long count = writer.insert(target.complete(loaded.scan(), rows.ordinals(), Position.NONE));
        writer.stage();
        return count;
    }
}
