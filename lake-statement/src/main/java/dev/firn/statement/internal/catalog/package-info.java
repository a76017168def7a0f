/** Catalog integrations, and the jobs that follow their external catalogs. */
@NullMarked
package dev.firn.statement.internal.catalog;

import org.jspecify.annotations.NullMarked;
