package dev.firn.dynamic.internal.cost;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.plan.Plan;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/**
 * How many rows a dynamic table and its state have.
 *
 * @param state gives the table of an operator that keeps state
 * @param input gives what an aggregation reads, which may be partial aggregates that are kept as state
 * @param join gives the equivalent of a join over the keys of its right side, if it keeps those as state
 */
public record StoredSizes(
        IcebergTable table,
        Function<Plan, Optional<IcebergTable>> state,
        Function<Plan.Aggregate, Plan> input,
        Function<Plan.Join, Optional<Plan>> join) {
    /** Counts a table's rows from its snapshot's summary. */
    public static long rows(IcebergTable table) {
        Map<String, String> summary = table.snapshot().map(Snapshot::summary).orElse(Map.of());
        long written = Long.parseLong(summary.getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"));
        return Math.max(0, written - Long.parseLong(summary.getOrDefault(SnapshotSummary.TOTAL_POS_DELETES_PROP, "0")));
    }

    double ofTable() {
        return (double) rows(table);
    }

    Optional<Double> ofState(Plan operator) {
        return state.apply(operator).map(kept -> (double) rows(kept));
    }
}
