/** What upkeep must not delete: pinned snapshots, files that tables reach, and files within their grace period. */
@NullMarked
package dev.firn.catalog.spi.upkeep;

import org.jspecify.annotations.NullMarked;
