/** Writes a plan's rows as a table's data files: partitioned, sorted, and with their metrics. */
@NullMarked
package dev.firn.engine.internal.write;

import org.jspecify.annotations.NullMarked;
