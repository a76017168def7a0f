/** One implementation of file storage for each provider, and the clients that they use. */
@NullMarked
package dev.firn.volume.internal.store;

import org.jspecify.annotations.NullMarked;
