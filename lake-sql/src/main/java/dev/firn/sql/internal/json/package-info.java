/** Works on canonical JSON text without parsing it, orders it, and writes it as XML. */
@NullMarked
package dev.firn.sql.internal.json;

import org.jspecify.annotations.NullMarked;
