package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;

/**
 * Brings the groups of a query's top operator up to date from their stored state and the changed rows, without reading
 * the rest of the sources.
 */
public interface GroupFold {
    /** Returns the columns of the operator that each stored row must keep. */
    List<Column> state();

    /** Tells whether this change of the operator's input can be folded in. */
    boolean takes(Delta input);

    /** Returns what the change brings to each group, with the {@link #state}'s columns. */
    Plan contribution(Delta input);

    /** Returns the operator's new rows for the touched groups. Both inputs have the state's columns, by position. */
    Plan fold(Plan stored, Plan contribution);

    /** Returns what EXPLAIN says of the operator, as a sentence without its subject. */
    String description();
}
