/** CATALOG_SYNC, which publishes managed tables in an external catalog. */
@NullMarked
package dev.firn.catalog.spi.sync;

import org.jspecify.annotations.NullMarked;
