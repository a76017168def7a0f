/** Bringing the stored rows of a dynamic table, or of its state, in line with a query or with its change. */
@NullMarked
package dev.firn.dynamic.internal.rows;

import org.jspecify.annotations.NullMarked;
