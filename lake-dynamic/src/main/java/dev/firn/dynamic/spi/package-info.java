/** What the runtime needs of this module: its feature, and a handle on refreshes. */
@NullMarked
package dev.firn.dynamic.spi;

import org.jspecify.annotations.NullMarked;
