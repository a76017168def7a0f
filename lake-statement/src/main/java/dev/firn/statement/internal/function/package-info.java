/** User-defined functions, written in SQL or registered from Java. */
@NullMarked
package dev.firn.statement.internal.function;

import org.jspecify.annotations.NullMarked;
