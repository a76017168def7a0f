package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import java.util.IdentityHashMap;
import java.util.stream.Stream;

/** Tells from metadata how much plans read. */
public final class PlanSizes {
    /** Stands for a source that cannot tell, such as an external table. */
    private static final long UNKNOWN = 1L << 40;

    /** A lookup takes statements of its own, in whose time DuckDB scans this many times the threshold's rows. */
    private static final int LOOKUP_FACTOR = 10;

    /** Writing a row costs about as much as reading and grouping this many. */
    private static final int LEAST_REDUCTION = 8;

    private final long threshold;
    private final IdentityHashMap<Plan, Long> known = new IdentityHashMap<>();

    public PlanSizes(SizeThreshold threshold) {
        this.threshold = threshold.rows();
    }

    /** Returns the rows of all the relations that a plan scans. */
    public long rowsRead(Plan plan) {
        Long rows = known.get(plan);
        if (rows == null) {
            rows = plan instanceof Plan.Scan scan ? rows(scan.relation()) : rowsBelow(plan);
            known.put(plan, rows);
        }
        return rows;
    }

    private long rowsBelow(Plan plan) {
        return Math.min(
                UNKNOWN,
                Stream.concat(plan.inputs().stream(), plan.exprs().stream().flatMap(e -> Exprs.subplans(e).stream()))
                        .mapToLong(this::rowsRead)
                        .sum());
    }

    private static long rows(Relation relation) {
        if (relation instanceof Materialized held) {
            return held.rowCount();
        }
        return relation instanceof ScanSource source ? source.estimatedRows().orElse(UNKNOWN) : UNKNOWN;
    }

    /** Tells whether a plan reads enough for an operator above it to keep state. */
    public boolean isWorthState(Plan plan) {
        return rowsRead(plan) >= threshold;
    }

    /** Tells whether a plan reads enough to compute the keys that are wanted of it first. */
    boolean isWorthLookup(Plan plan) {
        return rowsRead(plan) >= threshold * LOOKUP_FACTOR;
    }

    /** Tells whether some rows are few enough, beside those that they stand for, to be worth storing. */
    public boolean isReduction(long rows, long original) {
        return threshold == 0 || rows <= original / LEAST_REDUCTION;
    }
}
