/** Externally managed tables and catalog-linked databases, and commits that span an external catalog and the metastore. */
@NullMarked
package dev.firn.catalog.spi.external;

import org.jspecify.annotations.NullMarked;
