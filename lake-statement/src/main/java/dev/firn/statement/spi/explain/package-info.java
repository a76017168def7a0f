/** The rows of EXPLAIN. */
@NullMarked
package dev.firn.statement.spi.explain;

import org.jspecify.annotations.NullMarked;
