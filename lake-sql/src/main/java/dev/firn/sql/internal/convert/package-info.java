/** Plans explicit casts and implicit conversions, with the shortcuts that let DuckDB do the usual cases. */
@NullMarked
package dev.firn.sql.internal.convert;

import org.jspecify.annotations.NullMarked;
