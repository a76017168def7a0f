/** Reads delimited text, and checks whether a file is plain enough for DuckDB to read it instead. */
@NullMarked
package dev.firn.external.internal.read.csv;

import org.jspecify.annotations.NullMarked;
