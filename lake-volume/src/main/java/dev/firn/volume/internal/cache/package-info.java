/** The local cache of remote files, which processes share and anyone may clear. */
@NullMarked
package dev.firn.volume.internal.cache;

import org.jspecify.annotations.NullMarked;
