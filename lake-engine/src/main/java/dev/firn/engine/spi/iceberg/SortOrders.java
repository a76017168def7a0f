package dev.firn.engine.spi.iceberg;

import java.util.stream.IntStream;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;

/** Which of Iceberg's sort orders Firn's data files follow exactly. */
public final class SortOrders {
    private SortOrders() {}

    /**
     * Tells whether files are written in exactly this order, and so record its id. Files that are sorted by a computed
     * key come out only nearly sorted.
     */
    public static boolean isExact(SortOrder order) {
        return IntStream.range(0, order.fields().size()).allMatch(key -> followsItsColumn(order, key));
    }

    /**
     * Tells whether sorting by a key's source column also sorts by the key. Rows in the order of a timestamp are in the
     * order of its day too, unless a later key has to break the ties.
     */
    public static boolean followsItsColumn(SortOrder order, int key) {
        SortField field = order.fields().get(key);
        return field.transform().isIdentity()
                || (key == order.fields().size() - 1 && field.transform().preservesOrder());
    }
}
