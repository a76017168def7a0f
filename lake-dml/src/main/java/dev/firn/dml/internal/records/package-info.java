/**
 * Reads and writes a managed table from Java. Iceberg's generic records, Java records, beans, maps and rows are each a
 * {@link dev.firn.dml.internal.records.RecordFormat}; they are loaded into the workspace, and written as INSERT and MERGE
 * write rows.
 */
@NullMarked
package dev.firn.dml.internal.records;

import org.jspecify.annotations.NullMarked;
