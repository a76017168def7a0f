/** The entry point of the parser, and the large stack that deeply nested SQL needs. */
@NullMarked
package dev.firn.sql.spi.parse;

import org.jspecify.annotations.NullMarked;
