/** Reads ORC files. */
@NullMarked
package dev.firn.external.internal.read.orc;

import org.jspecify.annotations.NullMarked;
