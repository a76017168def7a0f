/** Aggregate and window functions. */
@NullMarked
package dev.firn.sql.internal.function.aggregate;

import org.jspecify.annotations.NullMarked;
