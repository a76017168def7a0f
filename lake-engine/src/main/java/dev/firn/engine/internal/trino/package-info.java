/** A Trino cluster as a warehouse: its connection, its results, and the scratch tables that it reads and writes. */
@NullMarked
package dev.firn.engine.internal.trino;

import org.jspecify.annotations.NullMarked;
