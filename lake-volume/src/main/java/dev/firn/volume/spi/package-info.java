/** Open volumes: listing, reading, fetching, publishing and safely deleting files, in any kind of storage. */
@NullMarked
package dev.firn.volume.spi;

import org.jspecify.annotations.NullMarked;
