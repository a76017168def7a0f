/** Refreshing dynamic tables: binding a stored query, choosing how to bring its rows up to date, and committing them. */
@NullMarked
package dev.firn.dynamic.internal.refresh;

import org.jspecify.annotations.NullMarked;
