/** Date and time functions. */
@NullMarked
package dev.firn.sql.internal.function.datetime;

import org.jspecify.annotations.NullMarked;
