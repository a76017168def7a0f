package dev.firn.api.spi;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import java.util.Iterator;
import java.util.List;

/** A result that is already in memory. */
public final class InMemoryRows implements Rows {
    private final List<Field> fields;
    private final Iterator<Row> remaining;

    private InMemoryRows(List<Field> fields, List<Row> rows) {
        this.fields = fields;
        this.remaining = List.copyOf(rows).iterator();
    }

    public static Rows of(List<Field> fields, List<Row> rows) {
        return new InMemoryRows(fields, rows);
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Iterator<Row> iterator() {
        return remaining;
    }

    @Override
    public void close() {}
}
