/**
 * What the conversions in Java, DuckDB and Trino share: which casts exist, their errors, the spellings of times, and
 * time zones.
 */
@NullMarked
package dev.firn.sql.internal.value;

import org.jspecify.annotations.NullMarked;
