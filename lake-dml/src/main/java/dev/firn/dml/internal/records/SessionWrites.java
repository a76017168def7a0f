package dev.firn.dml.internal.records;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.ancestry.BatchIds;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dml.TypedWrites;
import dev.firn.dml.Upsert;
import dev.firn.dml.internal.write.KeyedChanges;
import dev.firn.dml.spi.table.TargetTable;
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
import org.apache.iceberg.expressions.Expression;

/** The writes of records of one format, each as a statement of one session. */
class SessionWrites<T> implements TypedWrites<T> {
    private static final Map<String, List<Privilege>> NEEDED = Map.of(
            "append", List.of(Privilege.INSERT),
            "overwrite", List.of(Privilege.INSERT, Privilege.DELETE),
            "delete", List.of(Privilege.DELETE),
            "upsert", List.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE));

    final Name name;
    final StatementRunner runner;
    final RecordFormat<T> format;
    private final Optional<String> batch;

    SessionWrites(Name name, StatementRunner runner, RecordFormat<T> format, Optional<String> batch) {
        this.name = name;
        this.runner = runner;
        this.format = format;
        this.batch = batch;
    }

    @Override
    public long append(Iterable<? extends T> records) {
        return insert("append", records, (target, writer, context) -> {});
    }

    @Override
    public long overwrite(Iterable<? extends T> records) {
        return insert("overwrite", records, (target, writer, context) -> writer.deleteAll());
    }

    @Override
    public long overwrite(Iterable<? extends T> records, Expression filter) {
        return insert(
                "overwrite",
                records,
                (target, writer, context) -> target.deleteWhere(Filters.condition(filter, target, context), writer));
    }

    /** Deletes the rows that new ones replace. */
    private interface Replacement {
        void delete(TargetTable target, TableWriter writer, StatementContext context);
    }

    private long insert(String operation, Iterable<? extends T> records, Replacement replacement) {
        try (RecordInput<T> input = new RecordInput<>(records, format, Optional.empty())) {
            return write(operation, (before, context) -> {
                // Loading may add columns, so the writer is made after it.
                Optional<RecordInput.Loaded> loaded = input.load(before, context);
                TargetTable target = loaded.map(RecordInput.Loaded::target).orElse(before);
                TableWriter writer = target.writer();
                replacement.delete(target, writer, context);
                long count = loaded.map(given -> writer.insert(given.newRows())).orElse(0L);
                writer.stage();
                return count;
            });
        }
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
    public long upsert(Iterable<? extends T> changes, Upsert how) {
        try (RecordInput<T> input = new RecordInput<>(changes, format, Optional.of(how))) {
            return write(
                    "upsert",
                    (target, context) -> input.load(target, context)
                            .map(loaded -> merge(loaded, how, context))
                            .orElse(0L));
        }
    }

    private static long merge(RecordInput.Loaded loaded, Upsert how, StatementContext context) {
        Plan rows = loaded.rows();
        List<Integer> ordinals = loaded.ordinals();
        Expr deleted = how.deleteFlag().isPresent()
                ? rows.output().get(ordinals.size()).reference()
                : Exprs.FALSE;
        Column arrival = rows.output().get(ordinals.size() + 1);
        return new KeyedChanges(loaded.target().withLineage(), context)
                .apply(new KeyedChanges.Changes(rows, ordinals, loaded.key(), loaded.ordering(), deleted, arrival));
    }

    private long write(String operation, ToLongBiFunction<TargetTable, StatementContext> work) {
        return runner.run(Effect.WRITE, context -> {
            TargetTable target = TargetTable.named(new ObjectName(name, Position.NONE), context);
            NEEDED.getOrDefault(operation, List.of(Privilege.OWNERSHIP))
                    .forEach(needed -> context.rights().require(target.table().owner(), needed));
            if (batch.isEmpty()) {
                return work.applyAsLong(target, context);
            }
            BatchIds batches = BatchIds.of(context.transaction());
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
