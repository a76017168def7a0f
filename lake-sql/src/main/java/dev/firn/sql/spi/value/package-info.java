/** Converts single values between SQL types in Java. These conversions define what a cast gives. */
@NullMarked
package dev.firn.sql.spi.value;

import org.jspecify.annotations.NullMarked;
