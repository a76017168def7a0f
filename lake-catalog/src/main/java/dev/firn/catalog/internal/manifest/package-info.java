/** Reads manifests and manifest lists only once they are known to be whole, and caches them. */
@NullMarked
package dev.firn.catalog.internal.manifest;

import org.jspecify.annotations.NullMarked;
