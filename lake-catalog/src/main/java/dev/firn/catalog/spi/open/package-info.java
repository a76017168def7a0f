/** Opens a lakehouse's metastore, and its catalog on top of that. */
@NullMarked
package dev.firn.catalog.spi.open;

import org.jspecify.annotations.NullMarked;
