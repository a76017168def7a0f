/** Choosing between an incremental refresh and the whole query, by what each is estimated to cost. */
@NullMarked
package dev.firn.dynamic.internal.cost;

import org.jspecify.annotations.NullMarked;
