/** The dynamic table as a kind of object: its service, its statements and its typed API. */
@NullMarked
package dev.firn.dynamic.internal.table;

import org.jspecify.annotations.NullMarked;
