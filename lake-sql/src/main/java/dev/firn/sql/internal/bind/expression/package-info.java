/** Binds scalar expressions and calls, and holds the context and name frames that the whole binder shares. */
@NullMarked
package dev.firn.sql.internal.bind.expression;

import org.jspecify.annotations.NullMarked;
