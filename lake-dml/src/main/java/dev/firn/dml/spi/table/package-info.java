/**
 * What every kind of table with stored rows shares: the options that say how its Iceberg table is stored, and how SHOW and
 * DESCRIBE present it.
 */
@NullMarked
package dev.firn.dml.spi.table;

import org.jspecify.annotations.NullMarked;
