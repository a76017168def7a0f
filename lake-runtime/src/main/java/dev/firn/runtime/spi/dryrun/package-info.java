/** Checks scripts against a lakehouse without changing it, for {@code firn run --dry-run}. */
@NullMarked
package dev.firn.runtime.spi.dryrun;

import org.jspecify.annotations.NullMarked;
