/**
 * Finds and copies a few rows of a large Parquet file that DuckDB wrote, reading only the pages that hold them. Values
 * are copied as they are stored, so DuckDB still does every conversion.
 */
@NullMarked
package dev.firn.engine.internal.pages;

import org.jspecify.annotations.NullMarked;
