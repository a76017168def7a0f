/** The built-in catalog sources: REST, Glue, a folder, and any Iceberg catalog class. */
@NullMarked
package dev.firn.catalog.internal.source;

import org.jspecify.annotations.NullMarked;
