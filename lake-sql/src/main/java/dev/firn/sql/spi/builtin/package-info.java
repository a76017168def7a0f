/** The built-in functions and operations, for modules that build or inspect plans themselves. */
@NullMarked
package dev.firn.sql.spi.builtin;

import org.jspecify.annotations.NullMarked;
