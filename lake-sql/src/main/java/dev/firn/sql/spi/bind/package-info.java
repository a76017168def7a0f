/** The entry point of the binder, which turns syntax into typed plans and expressions. */
@NullMarked
package dev.firn.sql.spi.bind;

import org.jspecify.annotations.NullMarked;
