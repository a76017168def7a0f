package dev.firn.dml.internal.records;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.ancestry.BatchIds;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.TableWrites;
import dev.firn.dml.Upsert;
import dev.firn.dml.internal.write.KeyedChanges;
import dev.firn.dml.internal.write.Target;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongBiFunction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;

/** The writes of the typed API, each as a statement of one session. */
class SessionWrites implements TableWrites {
    private static final Map<String, List<Privilege>> NEEDED = Map.of(
            "append", List.of(Privilege.INSERT),
            "overwrite", List.of(Privilege.INSERT, Privilege.DELETE),
            "delete", List.of(Privilege.DELETE),
            "upsert", List.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE));

    private final Name name;
    private final StatementRunner runner;
    private final Optional<String> batch;

    SessionWrites(Name name, StatementRunner runner, Optional<String> batch) {
        this.name = name;
        this.runner = runner;
        this.batch = batch;
    }

    @Override
    public long append(Iterable<? extends Record> records) {
        RecordInput input = new RecordInput(records);
        return write("append", (target, context) -> {
            TableWriter writer = target.writer();
            return insert(input, target, writer, context);
        });
    }

    @Override
    public long overwrite(Iterable<? extends Record> records) {
        RecordInput input = new RecordInput(records);
        return write("overwrite", (target, context) -> {
            TableWriter writer = target.writer();
            writer.deleteAll();
            return insert(input, target, writer, context);
        });
    }

    @Override
    public long overwrite(Iterable<? extends Record> records, Expression filter) {
        RecordInput input = new RecordInput(records);
        return write("overwrite", (target, context) -> {
            TableWriter writer = target.writer();
            target.deleteWhere(Filters.condition(filter, target, context), writer);
            return insert(input, target, writer, context);
        });
    }

    /** Adds the records to what the writer has done, and stages it all. */
    private static long insert(RecordInput input, Target target, TableWriter writer, StatementContext context) {
        long count = input.load(target.table(), Optional.empty(), context.workspace())
                .map(loaded -> writer.insert(target.complete(loaded.rows(), loaded.ordinals(), Position.NONE)))
                .orElse(0L);
        writer.stage();
        return count;
    }

    @Override
    public long delete(Expression filter) {
        return write("delete", (target, context) -> {
            TableWriter writer = target.writer();
            long count = target.deleteWhere(Filters.condition(filter, target, context), writer);
            writer.stage();
            return count;
        });
    }

    @Override
    public long upsert(Iterable<? extends Record> changes, Upsert how) {
        RecordInput input = new RecordInput(changes);
        return write("upsert", (target, context) -> {
            IcebergTable table = target.table();
            List<Integer> key = how.key().stream()
                    .map(column -> StoredNames.require(table, column, "The key"))
                    .toList();
            Optional<Integer> ordering =
                    how.ordering().map(column -> StoredNames.require(table, column, "The ordering field"));
            Optional<RecordInput.Loaded> loaded = input.load(table, Optional.of(how), context.workspace());
            if (loaded.isEmpty()) {
                return 0;
            }
            Plan rows = loaded.get().rows();
            List<Integer> ordinals = loaded.get().ordinals();
            Expr deleted = how.deleteFlag().isPresent()
                    ? rows.output().get(ordinals.size()).reference()
                    : Exprs.FALSE;
            Column arrival = rows.output().get(ordinals.size() + 1);
            return new KeyedChanges(target.withLineage(), context)
                    .apply(new KeyedChanges.Changes(rows, ordinals, key, ordering, deleted, arrival));
        });
    }

    private long write(String operation, ToLongBiFunction<Target, StatementContext> work) {
        return runner.run(Effect.WRITE, context -> {
            Target target = Target.named(new ObjectName(name, Position.NONE), context);
            NEEDED.getOrDefault(operation, List.of(Privilege.OWNERSHIP))
                    .forEach(needed -> context.rights().require(target.table().owner(), needed));
            if (batch.isEmpty()) {
                return work.applyAsLong(target, context);
            }
            BatchIds batches = context.transaction().batches();
            CatalogObject<?> owner = target.table().owner();
            if (batches.isRepeat(target.table(), batch.get(), operation)) {
                return 0L;
            }
            // A write that changes no row stages nothing else that would notice a drop.
            context.objects().requireExists(owner);
            long count = work.applyAsLong(target, context);
            batches.add(context.transaction().tables().load(owner), batch.get(), operation);
            return count;
        });
    }
}
