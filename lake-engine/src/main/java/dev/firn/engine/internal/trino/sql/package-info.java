/** Trino's dialect, and the rewrites that bring a plan into a shape which Trino runs with Firn's semantics. */
@NullMarked
package dev.firn.engine.internal.trino.sql;

import org.jspecify.annotations.NullMarked;
