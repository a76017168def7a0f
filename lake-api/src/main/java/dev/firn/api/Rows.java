package dev.firn.api;

import java.util.ArrayList;
import java.util.List;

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

    @Override
    void close();
}
