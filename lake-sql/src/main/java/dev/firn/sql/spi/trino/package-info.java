/** The building blocks of SQL for a Trino warehouse, shared by the functions' translations and the Trino dialect. */
@NullMarked
package dev.firn.sql.spi.trino;

import org.jspecify.annotations.NullMarked;
