/** Reads Parquet footers, tells what they mean for reading a column correctly, and describes the files to write. */
@NullMarked
package dev.firn.engine.spi.parquet;

import org.jspecify.annotations.NullMarked;
