/** The health check, and the metrics for Prometheus. */
@NullMarked
package dev.firn.server.internal.monitoring;

import org.jspecify.annotations.NullMarked;
