package dev.firn.dynamic.internal.rows;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/**
 * Narrows the comparison of two large bags of rows, which would need a hash table of them all. The rows are dealt into
 * buckets by a 62-bit hash, and only the buckets whose sums of hashes differ are compared. It runs only in DuckDB.
 */
final class ChangedBuckets {
    private static final int ROWS_IN_A_BUCKET = 16;
    private static final long FEWEST_BUCKETS = 1 << 16;
    private static final long MOST_BUCKETS = 1 << 22;

    private final long buckets;
    private final Materialized changed;

    /** Compares two bags, whose rows are {@linkplain #hashed hashed}, and of which the second has this many. */
    ChangedBuckets(Plan old, Plan fresh, long rows, Workspace workspace) {
        this.buckets = Math.max(FEWEST_BUCKETS, Math.min(MOST_BUCKETS, Long.highestOneBit(rows / ROWS_IN_A_BUCKET)));
        Plan both = Plans.unionAll(List.of(terms(old, "(-#1)"), terms(fresh, "#1")));
        Assignment sum =
                Assignment.of("SUM", Functions.call("SUM", both.output().get(1).reference()));
        List<Column> bucket = both.output().subList(0, 1);
        Expr differs = new Expr.Comparison(Expr.Operator.NOT_EQUAL, sum.column().reference(), Exprs.of(0));
        this.changed = workspace.materialize(
                Plans.select(Plans.filter(new Plan.Aggregate(both, bucket, List.of(sum)), differs), bucket));
    }

    /** Appends a hash of the first columns. It is never 0, so that each row counts. */
    static Plan hashed(Plan rows, int width) {
        List<Expr> parts = new ArrayList<>();
        rows.output().subList(0, width).forEach(column -> parts.addAll(hashable(column)));
        Expr hash = DuckDbTemplates.sql(
                SqlType.BIGINT, "(CAST(hash(hash(#*)) >> 2 AS BIGINT) + 1)", parts.toArray(Expr[]::new));
        return Plans.extend(rows, List.of(Assignment.of("HASH", hash)));
    }

    /**
     * DuckDB's hash is sound only for values of up to 64 bits. It is the same for the wide numbers 0 and -1, and often for
     * texts that differ in their 8th and 16th bytes alone.
     */
    private static List<Expr> hashable(Column column) {
        Expr value = column.reference();
        return switch (column.type().kind()) {
            case BOOLEAN, INT32, INTEGER, FLOAT32, DOUBLE, DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> List.of(value);
            case DECIMAL ->
                column.type().precision() <= Operations.NARROW_DIGITS
                        ? List.of(value)
                        : List.of(value, DuckDbTemplates.sql(SqlType.DOUBLE, "CAST(#1 AS DOUBLE)", value));
            default -> List.of(DuckDbTemplates.sql(SqlType.NUMBER, "md5_number(CAST(#1 AS VARCHAR))", value));
        };
    }

    private static Expr hash(Plan hashed) {
        return hashed.output().get(hashed.output().size() - 1).reference();
    }

    private Expr bucket(Plan hashed) {
        return DuckDbTemplates.sql(SqlType.BIGINT, "(#1 & " + (buckets - 1) + ")", hash(hashed));
    }

    private Plan terms(Plan hashed, String term) {
        return new Plan.Project(
                hashed,
                List.of(
                        Assignment.of("BUCKET", bucket(hashed)),
                        Assignment.of("TERM", DuckDbTemplates.sql(SqlType.BIGINT, term, hash(hashed)))));
    }

    boolean isEmpty() {
        return changed.rowCount() == 0;
    }

    /** Estimates how many rows came or went, from the share of buckets that none of them fell into. */
    double changedRows() {
        return -buckets * Math.log(1 - (double) changed.rowCount() / buckets);
    }

    /** Keeps the hashed rows that are in a changed bucket, without their hash. */
    Plan within(Plan hashed) {
        Plan wanted = changed.scan();
        Plan rows = new Plan.Join(
                Plan.JoinKind.SEMI,
                hashed,
                wanted,
                Exprs.equal(bucket(hashed), wanted.output().get(0).reference()));
        return Plans.select(rows, hashed.output().subList(0, hashed.output().size() - 1));
    }
}
