/** Finds the rows that were added to a table, and removed from it, between two snapshots. */
@NullMarked
package dev.firn.engine.internal.changes;

import org.jspecify.annotations.NullMarked;
