package dev.firn.dynamic.internal.fold;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.sql.spi.plan.Plan;

/**
 * A fold that runs a window again over the stored rows and the changed ones. Its state is the window's input, and every
 * plan here has those columns.
 */
public interface WindowFold extends GroupFold {
    /** Returns enough of the touched partitions' new input to give their new rows. */
    Plan input(Plan stored, Delta change);

    /** Returns the removed rows whose partitions must be read from the source. */
    Plan doubtful(Plan stored, Plan removed);
}
