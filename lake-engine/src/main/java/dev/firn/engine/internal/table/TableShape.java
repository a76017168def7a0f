package dev.firn.engine.internal.table;

import dev.firn.api.Field;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns of a table's data files: those of its current schema, then the hidden ones.
 *
 * @param fields the columns with their SQL types
 * @param stored the same columns as Iceberg fields
 */
public record TableShape(IcebergTable table, List<HiddenColumn> hidden, List<Field> fields, List<NestedField> stored) {
    public static TableShape of(IcebergTable table, List<HiddenColumn> hidden) {
        Stream<Field> visible = table.columns().stream().map(column -> new Field(column.name(), column.type()));
        return new TableShape(
                table,
                List.copyOf(hidden),
                Stream.concat(visible, hidden.stream().map(HiddenColumn::field)).toList(),
                Stream.concat(
                                table.metadata().schema().columns().stream(),
                                hidden.stream().map(HiddenColumn::stored))
                        .toList());
    }

    public int visible() {
        return fields.size() - hidden.size();
    }

    /** Returns how many leading columns a scan gives as they are stored. It computes those of origin and lineage. */
    public int asStored() {
        return visible()
                + (int) hidden.stream().takeWhile(column -> !isIdentity(column)).count();
    }

    private static boolean isIdentity(HiddenColumn column) {
        return RowOrigin.COLUMNS.contains(column) || RowLineage.COLUMNS.contains(column);
    }

    /** Returns the ordinal of a top-level field, or -1. */
    public int ordinal(int fieldId) {
        return stored.stream().map(NestedField::fieldId).toList().indexOf(fieldId);
    }

    /** On format 3, returns this shape with the two columns of row lineage at its end. */
    public TableShape withLineage() {
        return table.metadata().formatVersion() < 3 ? this : of(table, Lists.concat(hidden, RowLineage.COLUMNS));
    }

    public boolean hasLineage() {
        return hidden.contains(RowLineage.ROW_ID);
    }

    /**
     * For a managed table, returns this shape with the two columns of {@link RowOrigin}. They come before those of row
     * lineage.
     */
    public TableShape withOrigin() {
        return RowOrigin.isKeptBy(table) ? of(table, Lists.concat(hidden, RowOrigin.COLUMNS)) : this;
    }

    /** Returns the ordinals of the origin's columns; none if the shape lacks them. */
    public List<Integer> origin() {
        return RowOrigin.COLUMNS.stream()
                .filter(hidden::contains)
                .map(column -> visible() + hidden.indexOf(column))
                .toList();
    }

    /** Returns the shape of new rows, which take their origin and lineage from where they are written. */
    public TableShape withoutIdentity() {
        return of(table, hidden.stream().filter(column -> !isIdentity(column)).toList());
    }
}
