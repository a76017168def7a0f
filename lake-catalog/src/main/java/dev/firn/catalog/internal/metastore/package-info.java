/** Metastores in SQLite and PostgreSQL. */
@NullMarked
package dev.firn.catalog.internal.metastore;

import org.jspecify.annotations.NullMarked;
