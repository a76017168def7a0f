/** Reads and writes Parquet's variants in Java, because DuckDB's own VARIANT type would change their values. */
@NullMarked
package dev.firn.engine.internal.duckdb.variant;

import org.jspecify.annotations.NullMarked;
