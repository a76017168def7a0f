/** External volumes, and the storage locations that volumes and stages name. */
@NullMarked
package dev.firn.volume;

import org.jspecify.annotations.NullMarked;
