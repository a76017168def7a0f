package dev.firn.dml;

import dev.firn.api.ObjectCollection;

/**
 * The tables of a lakehouse, externally managed ones included.
 *
 * <pre>{@code
 * ManagedTable orders = session.tables().createOrAlter(TableSpec.named("orders").columnsOf(Order.class));
 * }</pre>
 *
 * <p>{@link #createOrAlter} changes a table in place, within the limits of ALTER TABLE, and keeps its rows, grants and history.
 * It matches columns by name, and appends those that are new. It keeps the columns that the spec does not list, unless the spec
 * says {@link TableSpec#dropUnlistedColumns(boolean)}. It takes no spec with a query, a template or a table to be like.
 */
public interface Tables extends ObjectCollection<TableSpec, ManagedTable> {}
