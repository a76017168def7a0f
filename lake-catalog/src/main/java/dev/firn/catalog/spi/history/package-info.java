/** Events that commit with a transaction, and points in the lakehouse's history. */
@NullMarked
package dev.firn.catalog.spi.history;

import org.jspecify.annotations.NullMarked;
