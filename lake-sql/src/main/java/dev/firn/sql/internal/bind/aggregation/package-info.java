/** Lifts the aggregates and window functions of a SELECT into their own plan operators. */
@NullMarked
package dev.firn.sql.internal.bind.aggregation;

import org.jspecify.annotations.NullMarked;
