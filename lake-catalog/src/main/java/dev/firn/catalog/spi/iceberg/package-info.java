/** Small helpers around Iceberg's library that need no catalog: table changes, file names and manifest threads. */
@NullMarked
package dev.firn.catalog.spi.iceberg;

import org.jspecify.annotations.NullMarked;
