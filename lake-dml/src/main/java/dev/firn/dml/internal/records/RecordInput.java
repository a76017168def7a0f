package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.api.TypedRows;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.Upsert;
import dev.firn.dml.internal.records.InputColumns.Binding;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * The records of one call. Each run of its statement reads them anew, and must not silently get fewer.
 *
 * @param <T> the type of the records
 */
final class RecordInput<T> implements AutoCloseable {
    private final Iterable<? extends T> records;
    private final RecordFormat<T> format;
    private final Optional<Upsert> upsert;
    private long mostRead = -1;

    /**
     * Records that the workspace holds.
     *
     * @param target the table, with any columns that it has gained for them
     * @param rows a value for each of the ordinals; for an upsert, then whether the record is a delete, and its number
     * @param key the ordinals of an upsert's key, as the ordering is of its ordering column
     */
    record Loaded(
            TargetTable target, Plan rows, List<Integer> ordinals, List<Integer> key, Optional<Integer> ordering) {
        /** Returns whole rows to insert. An instant is not given an offset, as a data file would only drop it again. */
        Plan newRows() {
            List<Assignment> whole =
                    new ArrayList<>(((Plan.Project) target.complete(rows, ordinals, Position.NONE)).assignments());
            for (int i = 0; i < ordinals.size(); i++) {
                Column given = rows.output().get(i);
                if (whole.get(ordinals.get(i)).column().type().equals(SqlType.TIMESTAMP_TZ)) {
                    whole.set(ordinals.get(i), new Assignment(given.copy(), given.reference()));
                }
            }
            return new Plan.Project(rows, whole);
        }
    }

    /** Loaded rows that have the same fields, and those of the bindings whose absence they track. */
    private record Run<T>(Plan rows, List<Binding<T>> bindings, List<Binding<T>> tracked) {}

    @SuppressWarnings("unchecked")
    RecordInput(Iterable<? extends T> records, RecordFormat<T> format, Optional<Upsert> upsert) {
        // As TypedRows, a result that an earlier run or call has read is refused, and not taken for an empty one.
        this.records = records instanceof Rows result ? result.map(row -> (T) row) : records;
        this.format = format;
        this.upsert = upsert;
    }

    /** Loads the records, and stages the schema evolution that they need. Returns nothing if there are none. */
    Optional<Loaded> load(TargetTable target, StatementContext context) {
        IcebergTable table = target.table();
        InputColumns<T> columns = new InputColumns<>(format, table, upsert);
        RecordRows<T> rows = new RecordRows<>(iterator(table), format, columns, upsert.isPresent());
        List<Run<T>> runs = new ArrayList<>();
        long count = 0;
        while (rows.nextRun()) {
            Materialized loaded = context.workspace().load(rows.fields(), rows);
            count += loaded.rowCount();
            runs.add(new Run<>(
                    loaded.scan(),
                    rows.bindings(),
                    rows.bindings().stream().filter(rows::tracksAbsence).toList()));
        }
        if (count < mostRead) {
            throw spent(table);
        }
        mostRead = count;
        if (runs.isEmpty()) {
            return Optional.empty();
        }
        TargetTable evolved = columns.evolve(context)
                ? TargetTable.named(new ObjectName(table.name(), Position.NONE), context)
                : target;
        Plan all = format.isSparse() || rows.bindings().isEmpty()
                ? union(runs, rows.bindings(), evolved)
                : runs.get(0).rows();
        List<Integer> ordinals = rows.bindings().stream().map(Binding::ordinal).toList();
        return Optional.of(new Loaded(evolved, all, ordinals, columns.key(), columns.ordering()));
    }

    private Plan union(List<Run<T>> runs, List<Binding<T>> all, TargetTable target) {
        List<Plan> aligned = runs.stream().map(run -> aligned(run, all, target)).toList();
        return Plans.unionAll(aligned);
    }

    /** Returns a run's rows with a value for each of all the bindings, in the type of its column. */
    private Plan aligned(Run<T> run, List<Binding<T>> all, TargetTable target) {
        List<Column> loaded = run.rows().output();
        int given = run.bindings().size();
        List<Assignment> values = new ArrayList<>();
        for (Binding<T> binding : all) {
            int ordinal = binding.ordinal();
            int tracked = run.tracked().indexOf(binding);
            Expr value = values.size() < given
                    ? target.assign(loaded.get(values.size()).reference(), ordinal, Position.NONE)
                    : target.defaultOf(ordinal, Position.NONE);
            if (tracked >= 0) {
                value = Exprs.when(
                        loaded.get(given + tracked).reference(), value, target.defaultOf(ordinal, Position.NONE));
            }
            values.add(new Assignment(target.values().get(ordinal).copy(), value));
        }
        if (upsert.isPresent()) {
            loaded.subList(given, loaded.size())
                    .forEach(column -> values.add(new Assignment(column.copy(), column.reference())));
        }
        return new Plan.Project(run.rows(), values);
    }

    /**
     * Returns the error for a failure of the code that supplies the records, which is no bug of Firn's. A conflict of
     * that code is not the write's own: the write would run again, and could miss the records that have been read.
     */
    static FirnException readingFailed(RuntimeException failure) {
        return failure instanceof FirnException own && own.code() != ErrorCode.CONFLICT
                ? own
                : ErrorCode.INVALID_ARGUMENT
                        .error("Reading the records failed with "
                                + failure.getClass().getSimpleName())
                        .withRemedy("Nothing was changed; the cause is attached.")
                        .causedBy(failure);
    }

    private Iterator<? extends T> iterator(IcebergTable table) {
        try {
            return records.iterator();
        } catch (RuntimeException e) {
            // An IllegalStateException is how a stream refuses a second reading.
            throw mostRead >= 0 && e instanceof IllegalStateException
                    ? spent(table).causedBy(e)
                    : readingFailed(e);
        }
    }

    /** Closes a result, so that what a failed write has left of it is not written later as if it were the whole. */
    @Override
    public void close() {
        if (records instanceof TypedRows<?> result) {
            result.close();
        }
    }

    private static FirnException spent(IcebergTable table) {
        return ErrorCode.INVALID_STATE
                .error(table.name() + " changed during the write, and the records cannot be read a second time")
                .on(table.name())
                .withRemedy("Nothing was changed; write them again.");
    }
}
