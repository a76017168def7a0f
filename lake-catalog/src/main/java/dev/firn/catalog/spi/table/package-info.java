/** Iceberg tables within a transaction: loading, staging changes, Time Travel, clones and dropped tables. */
@NullMarked
package dev.firn.catalog.spi.table;

import org.jspecify.annotations.NullMarked;
