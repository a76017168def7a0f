/** Catalog integrations as they are stored. */
@NullMarked
package dev.firn.catalog.spi.integration;

import org.jspecify.annotations.NullMarked;
