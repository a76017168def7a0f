/** What the runtime installs of this module, and the upkeep that other modules run after their own commits. */
@NullMarked
package dev.firn.dml.spi;

import org.jspecify.annotations.NullMarked;
