/**
 * Parquet as Iceberg tables use it: cached footers, a file's types and names against the table's, and position delete
 * files.
 */
@NullMarked
package dev.firn.engine.internal.parquet;

import org.jspecify.annotations.NullMarked;
