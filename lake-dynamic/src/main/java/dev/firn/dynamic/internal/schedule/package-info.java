/** Keeping target lags: which dynamic tables are due, which are suspended, and the job that refreshes them. */
@NullMarked
package dev.firn.dynamic.internal.schedule;

import org.jspecify.annotations.NullMarked;
