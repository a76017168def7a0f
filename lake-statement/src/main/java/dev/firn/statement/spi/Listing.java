package dev.firn.statement.spi;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns of a SHOW, a DESCRIBE or a history function, each with the function that computes it from an item. Immutable. */
public final class Listing<T> {
    private final List<Field> fields;
    private final List<Cell<T>> cells;

    /** Gives a value of the column's type, or an Optional of one; an Instant for a timestamp; any Number for a count. */
    @FunctionalInterface
    public interface Cell<T> {
        @Nullable
        Object of(T item);
    }

    public Listing() {
        this(List.of(), List.of());
    }

    private Listing(List<Field> fields, List<Cell<T>> cells) {
        this.fields = fields;
        this.cells = cells;
    }

    public Listing<T> column(String name, SqlType type, Cell<T> cell) {
        return new Listing<>(Lists.append(fields, new Field(name, type)), Lists.append(cells, cell));
    }

    /** Adds a column that shows any value by its {@code toString}. */
    public Listing<T> text(String name, Cell<T> cell) {
        return column(name, SqlType.VARCHAR, cell);
    }

    public Listing<T> number(String name, Cell<T> cell) {
        return column(name, SqlType.BIGINT, cell);
    }

    public Listing<T> instant(String name, Cell<T> cell) {
        return column(name, SqlType.TIMESTAMP_LTZ, cell);
    }

    public Result result(List<? extends T> items) {
        return Result.of(InMemoryRows.of(fields, rows(items)));
    }

    public Plan plan(List<? extends T> items) {
        return Plans.of(fields, rows(items));
    }

    private List<Row> rows(List<? extends T> items) {
        Function<T, Row> row = item -> {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 0; i < cells.size(); i++) {
                values.add(value(cells.get(i).of(item), fields.get(i).type()));
            }
            return new Row(fields, values);
        };
        return items.stream().map(row).toList();
    }

    private static @Nullable Object value(@Nullable Object cell, SqlType type) {
        Object value = cell instanceof Optional<?> optional ? optional.orElse(null) : cell;
        if (value instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
        } else if (value instanceof Number number && type.kind() == SqlType.Kind.INTEGER) {
            return number.longValue();
        }
        return value != null && type.kind() == SqlType.Kind.VARCHAR ? value.toString() : value;
    }
}
