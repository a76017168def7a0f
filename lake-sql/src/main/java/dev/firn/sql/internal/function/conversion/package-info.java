/** TO_CHAR, TO_DATE and the other conversions that take a format, and the binary encodings. */
@NullMarked
package dev.firn.sql.internal.function.conversion;

import org.jspecify.annotations.NullMarked;
