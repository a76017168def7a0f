package dev.firn.dynamic.internal.fold;

import dev.firn.sql.spi.plan.Column;
import java.util.List;

/**
 * Brings the groups of a query's top operator up to date from their stored state and the changed rows, without reading
 * the rest of the sources. After a fold, a group is either right or marked as doubtful, and then computed again.
 */
public interface GroupFold {
    /** Returns the columns of the operator that each stored row must keep. */
    List<Column> state();

    /** Returns what EXPLAIN says of the operator, as a sentence without its subject. */
    String description();
}
