/** Background work that falls due, and the leases under which one process at a time runs it. */
@NullMarked
package dev.firn.catalog.spi.job;

import org.jspecify.annotations.NullMarked;
