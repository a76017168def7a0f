package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Estimates from metadata how much work an incremental refresh would be, compared with a full one.
 *
 * @param rows what the plan's scans read
 * @param work what following the change costs, in rows of a full run
 * @param changed the rows that came and went
 */
record ChangeSize(double rows, double work, long changed) {
    private static final long LARGE = 100_000;

    /** An added row is read and stored before it is used. With removed ones, both sides are also cancelled. */
    private static final double APPENDED_COST = 1.5;

    private static final double CANCELLED_COST = 4;
    private static final ChangeSize NOTHING = new ChangeSize(0, 0, 0);

    static ChangeSize of(Plan plan, Map<String, DeltaDerivation.SourceChange> changes) {
        return of(plan, changes, new HashSet<>());
    }

    private static ChangeSize of(Plan plan, Map<String, DeltaDerivation.SourceChange> changes, Set<Plan.Shared> seen) {
        if (plan instanceof Plan.Scan scan && scan.relation() instanceof VersionedSource source) {
            return of(
                    source,
                    Objects.requireNonNull(changes.get(source.objectId())).changes());
        } else if (plan instanceof Plan.Shared shared && !seen.add(shared)) {
            return NOTHING;
        }
        List<ChangeSize> parts = Stream.concat(
                        plan.inputs().stream(), plan.exprs().stream().flatMap(expr -> Exprs.subplans(expr).stream()))
                .map(part -> of(part, changes, seen))
                .toList();
        double rows = parts.stream().mapToDouble(ChangeSize::rows).sum();
        // A share of one side of a join reaches that share of the other side too.
        double work = parts.stream()
                .mapToDouble(part ->
                        plan instanceof Plan.SetOperation ? part.work : rows * part.work / Math.max(1, part.rows))
                .sum();
        return new ChangeSize(
                rows, work, parts.stream().mapToLong(ChangeSize::changed).sum());
    }

    private static ChangeSize of(VersionedSource source, VersionedSource.Changes changes) {
        long changed = changes.added().map(ChangeSize::rows).orElse(0L)
                + changes.removed().map(ChangeSize::rows).orElse(0L);
        return new ChangeSize(
                rows(source), changed * (changes.removed().isEmpty() ? APPENDED_COST : CANCELLED_COST), changed);
    }

    private static long rows(Relation relation) {
        return relation instanceof ScanSource source ? source.estimatedRows().orElse(0) : 0;
    }

    /** Tells whether the change is large, and running the whole query looks cheaper than following it. */
    boolean favoursRecomputing() {
        return changed > LARGE && work > rows;
    }
}
