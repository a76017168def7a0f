/** Time Travel, tags and clones, for every kind of object that owns an Iceberg table. */
@NullMarked
package dev.firn.statement.spi.travel;

import org.jspecify.annotations.NullMarked;
