package dev.firn.dynamic.internal.fold;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;

/**
 * Folds changes into a window that no filter follows, such as a running total. Each row of its input is stored, so a
 * partition's new input is its stored rows with the change applied.
 */
public record PartitionFold(Plan.Window window) implements WindowFold {
    @Override
    public List<Column> state() {
        return window.input().output();
    }

    @Override
    public Plan input(Plan stored, Delta change) {
        Plan left = change.removed().map(rows -> Plans.exceptAll(stored, rows)).orElse(stored);
        return change.added()
                .map(rows -> Plans.unionAll(List.of(left, rows), state()))
                .orElse(left);
    }

    /** A removed row is missing if storing it changed its spelling, or another writer took it. */
    @Override
    public Plan doubtful(Plan stored, Plan removed) {
        return Plans.exceptAll(removed, stored);
    }

    @Override
    public String description() {
        return "computes the touched partitions again, from their stored rows and the changed ones";
    }
}
