/** What the runtime needs of this module: its feature. */
@NullMarked
package dev.firn.external.spi;

import org.jspecify.annotations.NullMarked;
