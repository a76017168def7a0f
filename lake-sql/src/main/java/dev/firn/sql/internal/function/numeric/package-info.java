/** Arithmetic, rounding, mathematical and bitwise functions. */
@NullMarked
package dev.firn.sql.internal.function.numeric;

import org.jspecify.annotations.NullMarked;
