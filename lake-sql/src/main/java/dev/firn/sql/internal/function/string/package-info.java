/** String, pattern matching and hash functions. */
@NullMarked
package dev.firn.sql.internal.function.string;

import org.jspecify.annotations.NullMarked;
