/**
 * What other modules use of the engine, which is compute only. {@link dev.firn.engine.spi.Warehouses} opens
 * warehouses.
 */
@NullMarked
package dev.firn.engine.spi;

import org.jspecify.annotations.NullMarked;
