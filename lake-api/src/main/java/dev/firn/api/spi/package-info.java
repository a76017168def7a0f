/** Small helpers that Firn's modules share: results held in memory, and "Did you mean" suggestions. */
@NullMarked
package dev.firn.api.spi;

import org.jspecify.annotations.NullMarked;
