/** Presents each database to other engines as an Iceberg catalog, and checks what those engines commit. */
@NullMarked
package dev.firn.catalog.spi.served;

import org.jspecify.annotations.NullMarked;
