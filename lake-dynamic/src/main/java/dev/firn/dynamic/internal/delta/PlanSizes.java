package dev.firn.dynamic.internal.delta;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.IdentityHashMap;
import java.util.stream.Stream;

/** Tells from metadata how much plans read. */
public final class PlanSizes {
    /** Stands for the rows of a source that cannot tell, such as an external table. */
    private static final double UNKNOWN = 1e12;

    /** How many numbers take as long to read as one text does. */
    private static final int TEXT_WEIGHT = 4;

    /** Rows of more values than this reach the threshold sooner. */
    private static final int USUAL_WIDTH = 5;

    /** A lookup takes statements of its own, in whose time DuckDB reads this many values for each row of the threshold. */
    private static final int LOOKUP_VALUES = 10;

    private static final int DERIVING_FACTOR = 10;

    /** Writing a row costs about as much as reading and grouping this many. */
    private static final int LEAST_REDUCTION = 8;

    private final long threshold;
    private final IdentityHashMap<Plan, Size> known = new IdentityHashMap<>();

    /** Rows, and their values by weight. */
    private record Size(double rows, double values) {
        Size plus(Size other) {
            return new Size(rows + other.rows, values + other.values);
        }
    }

    public PlanSizes(SizeThreshold threshold) {
        this.threshold = threshold.rows();
    }

    /** Returns the rows of all the relations that a plan scans. */
    public long rowsRead(Plan plan) {
        return (long) size(plan).rows();
    }

    private Size size(Plan plan) {
        Size size = known.get(plan);
        if (size == null) {
            size = plan instanceof Plan.Scan scan
                    ? ofScan(scan)
                    : Stream.concat(
                                    plan.inputs().stream(),
                                    plan.exprs().stream().flatMap(e -> Exprs.subplans(e).stream()))
                            .map(this::size)
                            .reduce(new Size(0, 0), Size::plus);
            known.put(plan, size);
        }
        return size;
    }

    private static Size ofScan(Plan.Scan scan) {
        double rows = UNKNOWN;
        if (scan.relation() instanceof Materialized held) {
            rows = (double) held.rowCount();
        } else if (scan.relation() instanceof ScanSource source) {
            rows = source.estimatedRows().stream().asDoubleStream().findFirst().orElse(UNKNOWN);
        }
        int width = scan.output().stream()
                .map(Column::type)
                .mapToInt(type -> type.kind() == SqlType.Kind.VARCHAR || type.isJson() ? TEXT_WEIGHT : 1)
                .sum();
        return new Size(rows, rows * width);
    }

    /** Tells whether a plan reads enough for an operator above it to keep state. */
    public boolean isWorthState(Plan plan) {
        return rowsRead(plan) >= threshold || size(plan).values() >= (double) threshold * USUAL_WIDTH;
    }

    /** Tells whether a plan of several operators reads enough to derive its change, and not to run it again. */
    public boolean isWorthDeriving(Plan plan) {
        return rowsRead(plan) >= threshold * DERIVING_FACTOR;
    }

    /** Tells whether a plan reads enough to compute the keys that are wanted of it first. */
    boolean isWorthLookup(Plan plan) {
        return size(plan).values() >= (double) threshold * LOOKUP_VALUES;
    }

    /** Tells whether some rows are few enough, beside those that they stand for, to be worth storing. */
    public boolean isReduction(long rows, long original) {
        return threshold == 0 || rows <= original / LEAST_REDUCTION;
    }
}
