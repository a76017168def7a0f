/** How values are shown as text in results. */
@NullMarked
package dev.firn.api.spi.text;

import org.jspecify.annotations.NullMarked;
