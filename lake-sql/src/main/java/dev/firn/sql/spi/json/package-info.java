/** Semi-structured values as canonical JSON text and as trees, paths into them, and the reading of XML. */
@NullMarked
package dev.firn.sql.spi.json;

import org.jspecify.annotations.NullMarked;
