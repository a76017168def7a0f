/** Which folders in the volumes belong to this lakehouse, and not to a copy of it. Files are deleted only there. */
@NullMarked
package dev.firn.catalog.spi.ownership;

import org.jspecify.annotations.NullMarked;
