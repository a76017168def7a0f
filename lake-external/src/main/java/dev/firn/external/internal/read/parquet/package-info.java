/** Plans the reading of staged Parquet files, which DuckDB does itself. */
@NullMarked
package dev.firn.external.internal.read.parquet;

import org.jspecify.annotations.NullMarked;
