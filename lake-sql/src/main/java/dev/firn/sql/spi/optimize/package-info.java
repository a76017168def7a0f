/**
 * Rewrites of a plan that keep its result: filter pushdown, column pruning, and the order in which conditions are
 * evaluated.
 */
@NullMarked
package dev.firn.sql.spi.optimize;

import org.jspecify.annotations.NullMarked;
