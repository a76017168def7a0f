package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.Upsert;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.data.Record;

/** The records of one call. Each run of its statement reads them anew, and must not silently get fewer. */
final class RecordInput {
    private final Iterable<? extends Record> records;
    private long mostRead = -1;

    /**
     * Records that a workspace holds.
     *
     * @param ordinals the table's columns that the first of the rows' columns are for
     */
    record Loaded(Plan rows, List<Integer> ordinals) {}

    RecordInput(Iterable<? extends Record> records) {
        this.records = records;
    }

    /** Returns nothing if there are no records. */
    Optional<Loaded> load(IcebergTable table, Optional<Upsert> upsert, Workspace workspace) {
        Iterator<? extends Record> iterator = reading(() -> iterator(table));
        if (!reading(iterator::hasNext)) {
            counted(0, table);
            return Optional.empty();
        }
        RecordRows rows = new RecordRows(iterator, table, upsert);
        Materialized loaded = workspace.load(rows.fields(), rows);
        counted(loaded.rowCount(), table);
        return Optional.of(new Loaded(loaded.scan(), rows.ordinals()));
    }

    /** Calls the code that supplies the records, whose failure is no bug of Firn's. */
    static <T> T reading(Supplier<T> step) {
        try {
            return step.get();
        } catch (FirnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Reading the records failed with " + e.getClass().getSimpleName())
                    .withRemedy("Nothing was changed; the cause is attached.")
                    .causedBy(e);
        }
    }

    private Iterator<? extends Record> iterator(IcebergTable table) {
        try {
            return records.iterator();
        } catch (IllegalStateException e) {
            // This is how a stream refuses a second reading.
            throw mostRead < 0 ? e : spent(table).causedBy(e);
        }
    }

    private void counted(long count, IcebergTable table) {
        if (count < mostRead) {
            throw spent(table);
        }
        mostRead = count;
    }

    private static FirnException spent(IcebergTable table) {
        return ErrorCode.INVALID_STATE
                .error(table.name() + " changed during the write, and the records cannot be read a second time")
                .on(table.name())
                .withRemedy("Nothing was changed; write them again.");
    }
}
