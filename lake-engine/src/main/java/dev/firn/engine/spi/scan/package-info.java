/** Relations that become files when a plan runs: a table at one version, or its changes between two versions. */
@NullMarked
package dev.firn.engine.spi.scan;

import org.jspecify.annotations.NullMarked;
