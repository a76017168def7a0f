/** The way in: open a {@link dev.firn.Lakehouse}, and work through a {@link dev.firn.Session}. */
@NullMarked
package dev.firn;

import org.jspecify.annotations.NullMarked;
