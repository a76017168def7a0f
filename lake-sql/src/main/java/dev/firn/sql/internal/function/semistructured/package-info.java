/** Functions of VARIANT, OBJECT, ARRAY and MAP values, and FLATTEN. */
@NullMarked
package dev.firn.sql.internal.function.semistructured;

import org.jspecify.annotations.NullMarked;
