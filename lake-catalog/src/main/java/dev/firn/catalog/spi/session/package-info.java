/** What the catalog keeps for sessions and their statements: temporary objects, query ids and stream consumption. */
@NullMarked
package dev.firn.catalog.spi.session;

import org.jspecify.annotations.NullMarked;
