/**
 * Warehouses, which run plans: to rows, to temporary tables and to Parquet files. Also the relations that a warehouse
 * reads itself.
 */
@NullMarked
package dev.firn.engine.spi.warehouse;

import org.jspecify.annotations.NullMarked;
