/** The syntax tree: statements, queries and expressions as they were written, with their positions. */
@NullMarked
package dev.firn.sql.spi.syntax;

import org.jspecify.annotations.NullMarked;
