/** One transaction's uncommitted writes to the metastore, their JSON form with secrets encrypted, and the queue that keeps writers fair. */
@NullMarked
package dev.firn.catalog.spi.staging;

import org.jspecify.annotations.NullMarked;
