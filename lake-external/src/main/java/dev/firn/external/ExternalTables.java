package dev.firn.external;

import dev.firn.api.ObjectCollection;

/**
 * The external tables of a lakehouse. {@link #createOrAlter} keeps a table's list of files, and changes anything but its
 * location and its partitions.
 */
public interface ExternalTables extends ObjectCollection<ExternalTableSpec, ExternalTable> {}
