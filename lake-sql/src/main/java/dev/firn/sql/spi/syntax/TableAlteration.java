package dev.firn.sql.spi.syntax;

import dev.firn.api.SqlType;
import java.util.List;
import java.util.Optional;

/** What ALTER TABLE does to columns, keys, partitioning and the format version. */
public sealed interface TableAlteration {
    /** {@code ADD [COLUMN] column, ...}. */
    record AddColumns(List<NewColumn> columns) implements TableAlteration {}

    /** A column to add, as a plain table reads it and as an ICEBERG table does. */
    record NewColumn(ColumnDefinition definition, ColumnDefinition icebergDefinition, boolean ifNotExists) {}

    /** {@code DROP [COLUMN] [IF EXISTS] names}. */
    record DropColumns(List<Identifier> names, boolean ifExists) implements TableAlteration {}

    /** {@code RENAME COLUMN from TO to}. */
    record RenameColumn(Identifier from, Identifier to) implements TableAlteration {}

    /** {@code ALTER} or {@code MODIFY}, with changes to columns. */
    record ChangeColumns(List<ColumnChange> changes) implements TableAlteration {}

    /** One change to a column. */
    sealed interface ColumnChange {
        Identifier column();
    }

    /** {@code SET DATA TYPE}, with the type as a plain table reads it and as an ICEBERG table does. */
    record Retype(Identifier column, SqlType type, SqlType icebergType, boolean renamesFields)
            implements ColumnChange {}

    /** {@code SET NOT NULL} or {@code DROP NOT NULL}. */
    record Nullability(Identifier column, boolean nullable) implements ColumnChange {}

    /** {@code DROP DEFAULT}. */
    record DropDefault(Identifier column) implements ColumnChange {}

    /** {@code COMMENT 'text'}; the text is empty for UNSET COMMENT. */
    record Comment(Identifier column, String text) implements ColumnChange {}

    /** {@code ADD PRIMARY KEY (columns)}, or DROP PRIMARY KEY, which has none. */
    record PrimaryKey(List<Identifier> columns) implements TableAlteration {}

    /** Adding a UNIQUE or FOREIGN KEY constraint, which is neither enforced nor stored. */
    record Informational(List<Identifier> columns) implements TableAlteration {}

    /**
     * ADD, DROP or REPLACE PARTITION BY.
     *
     * @param dropped absent when all terms go
     */
    record Repartition(Optional<List<Fragment<Node>>> dropped, List<Fragment<Node>> added) implements TableAlteration {}

    /** {@code DROP CLUSTERING KEY}. */
    record DropClustering() implements TableAlteration {}

    /** {@code UPGRADE TO ICEBERG VERSION n}. */
    record Upgrade(int version) implements TableAlteration {}
}
