/** Comparisons, conditional expressions, random values, and the functions of the clock and the session. */
@NullMarked
package dev.firn.sql.internal.function.general;

import org.jspecify.annotations.NullMarked;
