/** Warehouses: the embedded engine, and Trino clusters. */
@NullMarked
package dev.firn.statement.internal.warehouse;

import org.jspecify.annotations.NullMarked;
