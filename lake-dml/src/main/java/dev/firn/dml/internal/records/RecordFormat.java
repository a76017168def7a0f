package dev.firn.dml.internal.records;

import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of Java object holds a row. {@link RecordFormats} has the implementations.
 *
 * @param <T> the type of the records
 */
interface RecordFormat<T> {
    /** The value of a field that a record does not have, which is not the same as NULL. */
    Object ABSENT = new Object();

    /**
     * A field of the records.
     *
     * @param type of a new column for it; NULL while that is not known
     */
    record InputField<T>(String name, Function<T, @Nullable Object> value, Supplier<SqlType> type) {}

    List<InputField<T>> fields(T record);

    /** Tells whether each record has fields of its own. If not, {@link #hasFieldsOf} must hold of every record. */
    default boolean isSparse() {
        return false;
    }

    /** Tells whether a record has the same fields as another. */
    default boolean hasFieldsOf(T record, T first) {
        return true;
    }

    /** Tells whether a record of a sparse format has no fields but those with these names. */
    default boolean hasOnly(T record, Set<String> names) {
        return true;
    }

    /** Returns the ordinals of the table's columns that a field's name matches. */
    default List<Integer> columns(String field, IcebergTable table) {
        return ColumnNames.exactOrMatches(field, names(table));
    }

    /** Returns the ordinals of the columns that a scan must read to make records; none if it must read them all. */
    default List<Integer> scanned(IcebergTable table) {
        return List.of();
    }

    /** Returns what turns a field's values, which are not null, into those that are loaded for a column. */
    default Function<Object, @Nullable Object> converter(SqlType column) {
        return ColumnValues.converter(column);
    }

    /** Tells whether NULL for a NOT NULL column is refused even in a change that a later one makes void. */
    default boolean checksEveryChange() {
        return true;
    }

    static List<String> names(IcebergTable table) {
        return table.columns().stream().map(TableColumn::name).toList();
    }
}
