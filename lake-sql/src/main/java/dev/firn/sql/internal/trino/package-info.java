/** Trino's SQL for casts, JSON, times and aggregates, from which the functions' translations are built. */
@NullMarked
package dev.firn.sql.internal.trino;

import org.jspecify.annotations.NullMarked;
