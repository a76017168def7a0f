package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import dev.firn.api.spi.text.ValueText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. {@link SqlType.Kind} gives the Java class of each value; {@code null} is SQL NULL.
 *
 * @param fields the columns
 * @param values one for each column
 */
public record Row(List<Field> fields, List<@Nullable Object> values) {
    /** Copies the values, and checks that there is one for each field. */
    public Row {
        if (fields.size() != values.size()) {
            throw new IllegalArgumentException(values.size() + " values for " + fields.size() + " fields");
        }
        values = Collections.unmodifiableList(new ArrayList<>(values));
    }

    /** Returns the value at an index, counted from 0. */
    public @Nullable Object get(int index) {
        return values.get(index);
    }

    /** Returns the value of the column with this name, or failing that with this name in another case. */
    public @Nullable Object get(String column) {
        return get(indexOf(fields, column));
    }

    /** Returns the value at an index as text, as JDBC's {@code getString} and the command line show it. */
    public @Nullable String text(int index) {
        Object value = get(index);
        return value == null ? null : ValueText.of(value);
    }

    /** Returns the value of a column as text. */
    public @Nullable String text(String column) {
        return text(indexOf(fields, column));
    }

    /** Returns the index of the first field with this name, or failing that with this name in another case. */
    @Internal
    public static int indexOf(List<Field> fields, String column) {
        int loose = -1;
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            if (name.equals(column)) {
                return i;
            }
            if (loose < 0 && name.equalsIgnoreCase(column)) {
                loose = i;
            }
        }
        if (loose < 0) {
            throw ErrorCode.COLUMN_NOT_FOUND.error("Column " + column + " not found in the result");
        }
        return loose;
    }

    /** Returns the values as text, joined by {@code |}. */
    @Override
    public String toString() {
        return IntStream.range(0, values.size())
                .mapToObj(i -> get(i) == null ? "NULL" : text(i))
                .collect(Collectors.joining("|"));
    }
}
