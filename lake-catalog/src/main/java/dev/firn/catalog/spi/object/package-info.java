/** Named objects of every kind: their names, containers, parameters and retention, and the record of what was dropped. */
@NullMarked
package dev.firn.catalog.spi.object;

import org.jspecify.annotations.NullMarked;
