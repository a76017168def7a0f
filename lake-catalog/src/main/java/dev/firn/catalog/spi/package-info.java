/** A lakehouse's catalog and its transactions. A transaction is the only thing that commits; features join it as participants. */
@NullMarked
package dev.firn.catalog.spi;

import org.jspecify.annotations.NullMarked;
