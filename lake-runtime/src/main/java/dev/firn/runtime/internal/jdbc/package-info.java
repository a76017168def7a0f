/** The JDBC driver and the data source. A connection is a session. The classes named {@code Base...} hold the methods
 * that are refused, constant or mere variants of others. */
@NullMarked
package dev.firn.runtime.internal.jdbc;

import org.jspecify.annotations.NullMarked;
