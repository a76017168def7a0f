/** COPY INTO a location, which writes the rows of a query to staged files. */
@NullMarked
package dev.firn.external.internal.unload;

import org.jspecify.annotations.NullMarked;
