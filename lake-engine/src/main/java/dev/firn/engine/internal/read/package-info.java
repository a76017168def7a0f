/** Fetches and checks data and delete files, and reads their columns by field id, in Parquet, Avro or ORC. */
@NullMarked
package dev.firn.engine.internal.read;

import org.jspecify.annotations.NullMarked;
