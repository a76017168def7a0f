/** Rewrites that keep a query's rows, and bring it into shapes whose delta rules are cheap. None depends on data. */
@NullMarked
package dev.firn.dynamic.internal.normal;

import org.jspecify.annotations.NullMarked;
