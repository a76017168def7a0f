/** The status and the history of dynamic tables, for SHOW, the monitoring functions and the typed API. */
@NullMarked
package dev.firn.dynamic.internal.monitor;

import org.jspecify.annotations.NullMarked;
