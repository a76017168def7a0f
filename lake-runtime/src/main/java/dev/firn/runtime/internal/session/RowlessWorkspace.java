package dev.firn.runtime.internal.session;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * A workspace in which every table is empty and nothing can be written. Plans still run, so a definition can compute a
 * default; whoever asks whether to go on, as readers and writers of files do, is told that the statement is cancelled.
 */
final class RowlessWorkspace implements Workspace {
    private final Workspace real;
    private final Cancellation cancelled = new Cancellation();

    RowlessWorkspace(Workspace real) {
        this.real = real;
        cancelled.request();
    }

    private static Plan rowless(Plan plan) {
        return Plans.transform(
                plan,
                each -> each instanceof Plan.Scan || each instanceof Plan.Range
                        ? new Plan.Values(each.output(), List.of())
                        : each);
    }

    @Override
    public Rows query(Plan plan) {
        return real.query(rowless(plan));
    }

    @Override
    public Materialized materialize(Plan plan) {
        return real.materialize(rowless(plan));
    }

    @Override
    public Materialized load(List<Field> fields, Iterator<Row> rows) {
        return real.load(fields, Collections.emptyIterator());
    }

    @Override
    public List<ParquetLayout.Written> write(Plan plan, ParquetLayout layout, Path folder) {
        return List.of();
    }

    @Override
    public Path scratchFolder() {
        return real.scratchFolder();
    }

    @Override
    public <T extends AutoCloseable> T hold(T resource) {
        return real.hold(resource);
    }

    @Override
    public Cancellation cancellation() {
        return cancelled;
    }

    @Override
    public void close() {
        real.close();
    }
}
