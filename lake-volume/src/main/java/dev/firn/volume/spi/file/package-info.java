/** Descriptions of stored and local files, the failures that concern them, and temporary folders. */
@NullMarked
package dev.firn.volume.spi.file;

import org.jspecify.annotations.NullMarked;
