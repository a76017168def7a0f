/** How a SQL function is declared, and what its definition can use to build an expression for a call. */
@NullMarked
package dev.firn.sql.spi.function;

import org.jspecify.annotations.NullMarked;
