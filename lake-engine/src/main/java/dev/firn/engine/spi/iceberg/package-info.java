/**
 * Iceberg's values, partition transforms, sort orders and write properties, and Firn's hidden columns, as plans use
 * them.
 */
@NullMarked
package dev.firn.engine.spi.iceberg;

import org.jspecify.annotations.NullMarked;
