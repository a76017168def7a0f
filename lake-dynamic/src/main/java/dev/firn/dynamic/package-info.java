/** Dynamic tables: stored query results that follow their sources. */
@NullMarked
package dev.firn.dynamic;

import org.jspecify.annotations.NullMarked;
