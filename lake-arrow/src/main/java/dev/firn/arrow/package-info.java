/** Turns results into Apache Arrow batches, and Arrow batches into rows that a table takes. */
@NullMarked
package dev.firn.arrow;

import org.jspecify.annotations.NullMarked;
