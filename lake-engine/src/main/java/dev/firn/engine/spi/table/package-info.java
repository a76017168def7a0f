/** Reads, writes and rewrites the data of Iceberg tables. */
@NullMarked
package dev.firn.engine.spi.table;

import org.jspecify.annotations.NullMarked;
