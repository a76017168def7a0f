package dev.firn.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The result of a statement. Rows stream: they can be read once, and an error may surface while they are read. Close
 * the result to free what it holds.
 */
public interface Rows extends Iterable<Row>, AutoCloseable {
    /** Returns the columns. */
    List<Field> fields();

    /** Reads the remaining rows into memory, and closes the result. */
    default List<Row> toList() {
        try (Rows self = this) {
            List<Row> rows = new ArrayList<>();
            self.forEach(rows::add);
            return rows;
        }
    }

    /**
     * Returns the remaining rows as records or beans. Each property takes the column whose name is the same but for case
     * and underscores, so {@code placedAt} takes {@code PLACED_AT}; other columns are ignored. A result of one column can
     * also be read as the class of its values, such as {@code Long.class}.
     *
     * <p>A property that matches no column or two, or whose type does not suit its column, fails at once and closes the
     * result. A value that does not fit, such as NULL for an {@code int}, fails when its row is read.
     */
    default <T> TypedRows<T> as(Class<T> type) {
        return TypedRows.of(this, () -> RowMappers.to(type, fields()));
    }

    /** Returns the remaining rows as maps by the exact names of the columns. Nested values are lists and maps. */
    default TypedRows<Map<String, @Nullable Object>> asMaps() {
        return TypedRows.of(this, () -> RowMappers.toMaps(fields()));
    }

    /** Returns what a function makes of each of the remaining rows. */
    default <T extends @Nullable Object> TypedRows<T> map(Function<? super Row, ? extends T> mapper) {
        return TypedRows.of(this, () -> mapper);
    }

    @Override
    void close();
}
