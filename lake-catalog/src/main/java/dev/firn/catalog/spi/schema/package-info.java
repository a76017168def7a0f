/** Maps SQL columns, partitioning and clustering to Iceberg schemas, partition specs and sort orders, and back. */
@NullMarked
package dev.firn.catalog.spi.schema;

import org.jspecify.annotations.NullMarked;
