/** The Micrometer meters of a lakehouse. Micrometer is optional, so nothing else in this module loads them. */
@NullMarked
package dev.firn.runtime.spi.metrics;

import org.jspecify.annotations.NullMarked;
