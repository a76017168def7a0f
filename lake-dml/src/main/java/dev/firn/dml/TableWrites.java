package dev.firn.dml;

import org.apache.iceberg.data.Record;

/**
 * The writes of Iceberg's generic records, which must all have the same fields. Their values are those that Iceberg
 * defines; a timestamp column also takes an {@link java.time.Instant}, and a semi-structured column JSON text. This
 * interface is for calling, not for implementing.
 */
public interface TableWrites extends TypedWrites<Record> {}
