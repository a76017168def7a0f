package dev.firn.api.spi.batch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a result, which never change.
 *
 * @param columns an array for each column, of the values that a row has. Integers, floating-point numbers and booleans without a
 *     NULL among them may be a {@code long[]}, a {@code double[]} or a {@code boolean[]}; anything else is an {@code Object[]}
 */
public record RowBatch(int size, List<Object> columns) {
    public static final RowBatch EMPTY = new RowBatch(0, List.of());

    public @Nullable Object get(int column, int row) {
        Object values = columns.get(column);
        if (values instanceof long[] integers) {
            return integers[row];
        } else if (values instanceof boolean[] flags) {
            return flags[row];
        }
        return values instanceof double[] numbers ? (Object) numbers[row] : ((Object[]) values)[row];
    }

    /** Returns a new array of one row's values. */
    public @Nullable Object[] row(int row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int column = 0; column < values.length; column++) {
            values[column] = get(column, row);
        }
        return values;
    }
}
