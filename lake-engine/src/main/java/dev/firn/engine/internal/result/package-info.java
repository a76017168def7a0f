/** Streams a warehouse's JDBC result as rows. */
@NullMarked
package dev.firn.engine.internal.result;

import org.jspecify.annotations.NullMarked;
