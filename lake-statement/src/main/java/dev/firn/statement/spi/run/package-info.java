/** The interpreter: it parses a statement, gives it a transaction and a workspace, and commits or discards its work. */
@NullMarked
package dev.firn.statement.spi.run;

import org.jspecify.annotations.NullMarked;
