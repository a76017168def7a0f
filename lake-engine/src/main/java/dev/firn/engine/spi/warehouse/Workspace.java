package dev.firn.engine.spi.warehouse;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Plan;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * One statement's use of a warehouse, for one thread. Each plan is optimised, and its sources are read, when it runs.
 * Closing frees everything that was materialised or held. Semi-structured values go in and come out as canonical JSON.
 */
public interface Workspace extends AutoCloseable {
    /** How many plans have run on a cluster, and how many were small enough to stay in this process. */
    record Steps(int remote, int embedded) {}

    /** Streams a plan's rows. Close them before the next plan runs. */
    Rows query(Plan plan);

    /** Counts a plan's rows. */
    default long count(Plan rows) {
        Plan total = new Plan.Aggregate(rows, List.of(), List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        return (Long) Objects.requireNonNull(query(total).toList().get(0).get(0));
    }

    /** Computes a plan once, for later plans to read. It spills to disk when it must. */
    Materialized materialize(Plan plan);

    /** Takes rows from Java, for later plans to read. A TIMESTAMP_LTZ may also be given as an {@code Instant}. */
    Materialized load(List<Field> fields, Iterator<Row> rows);

    /** Writes a plan's rows as Parquet files with unique names, directly in a local folder. No rows make no file. */
    List<ParquetLayout.Written> write(Plan plan, ParquetLayout layout, Path folder);

    /** Returns a new, empty folder that the warehouse can read and write, and that goes when the workspace closes. */
    Path scratchFolder();

    /** Keeps something, such as a lease on cached files, until the workspace closes. */
    <T extends AutoCloseable> T hold(T resource);

    /**
     * Fails if a cached file that it holds, or its scratch folder, has been deleted or changed. What it read is then in
     * doubt, and the cause is a {@link dev.firn.volume.spi.file.LostCopyException}.
     */
    default void requireIntact() {}

    Cancellation cancellation();

    /** Returns how many threads of this process may work for the statement at once. */
    int threads();

    /** Returns the count of what this workspace's scans read. A cluster's workspace shares that of its embedded one. */
    ScanMeter meter();

    /** Returns this workspace for plans that must run in this process, such as those over local files. */
    default Workspace embedded() {
        return this;
    }

    /** Returns where this workspace's plans have run so far, or nothing if its warehouse has no cluster. */
    default Optional<Steps> steps() {
        return Optional.empty();
    }

    @Override
    void close();
}
