/** Managed Iceberg tables, and the changing of their rows. */
@NullMarked
package dev.firn.dml;

import org.jspecify.annotations.NullMarked;
