/** The embedded warehouse: DuckDB, its dialect, and how values and Parquet files get into it and out of it. */
@NullMarked
package dev.firn.engine.internal.duckdb;

import org.jspecify.annotations.NullMarked;
