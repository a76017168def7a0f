/** Streams and the CHANGES clause: offsets into the history of tables and views, and the rows between two of them. */
@NullMarked
package dev.firn.dynamic.internal.stream;

import org.jspecify.annotations.NullMarked;
