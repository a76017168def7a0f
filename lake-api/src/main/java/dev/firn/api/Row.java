package dev.firn.api;

import static java.util.Objects.requireNonNull;

import dev.firn.api.spi.annotation.Internal;
import dev.firn.api.spi.beans.JavaType;
import dev.firn.api.spi.text.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. {@link SqlType.Kind} gives the Java class of each value; {@code null} is SQL NULL.
 *
 * <p>The typed getters convert as {@link Rows#as} does. They throw a {@link FirnException} for a column of another type,
 * for a number that does not fit, and for NULL where they return a primitive.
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
        values = values instanceof Values ? values : new Values(values.toArray());
    }

    /** Returns a row that keeps the array itself, which has a value for each field and must never change again. */
    @Internal
    public static Row wrap(List<Field> fields, @Nullable Object[] values) {
        return new Row(fields, new Values(values));
    }

    /** Returns what {@link Rows#as} applies to each row with these columns. */
    @Internal
    public static <T> Function<Row, T> mapper(List<Field> fields, Class<T> type) {
        return RowMappers.to(type, fields);
    }

    /** Returns the value at an index, counted from 0. */
    public @Nullable Object get(int index) {
        return values.get(index);
    }

    /** Returns the value of the column with this name, or failing that with this name in another case. */
    public @Nullable Object get(String column) {
        return get(indexOf(fields, column));
    }

    /** Returns a value as any Java type that suits it, such as an enum, or a record for an OBJECT. */
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(int index, Class<T> type) {
        Object value = get(index);
        JavaType target = JavaType.of(type);
        return (T) (value != null && value.getClass() == target.boxed() ? value : read(index, target));
    }

    /** As {@link #get(int, Class)}, by the column's name. */
    public <T> @Nullable T get(String column, Class<T> type) {
        return get(indexOf(fields, column), type);
    }

    /** Returns the elements of an ARRAY. */
    @SuppressWarnings("unchecked")
    public <T> @Nullable List<T> getList(int index, Class<T> element) {
        return (List<T>) read(index, new JavaType(List.class, List.of(JavaType.of(element))));
    }

    /** As {@link #getList(int, Class)}, by the column's name. */
    public <T> @Nullable List<T> getList(String column, Class<T> element) {
        return getList(indexOf(fields, column), element);
    }

    /** Returns the entries of an OBJECT or MAP. With {@code Object.class}, nested values are lists and maps. */
    @SuppressWarnings("unchecked")
    public <T> @Nullable Map<String, T> getMap(int index, Class<T> value) {
        return (Map<String, T>) read(
                index, new JavaType(Map.class, List.of(JavaType.of(String.class), JavaType.of(value))));
    }

    /** As {@link #getMap(int, Class)}, by the column's name. */
    public <T> @Nullable Map<String, T> getMap(String column, Class<T> value) {
        return getMap(indexOf(fields, column), value);
    }

    private @Nullable Object read(int index, JavaType type) {
        return RowMappers.column(fields.get(index), type).read(get(index));
    }

    /** Tells whether a value is SQL NULL. */
    public boolean isNull(int index) {
        return get(index) == null;
    }

    /** As {@link #isNull(int)}, by the column's name. */
    public boolean isNull(String column) {
        return get(column) == null;
    }

    /** Returns a BOOLEAN, which must not be NULL. */
    public boolean getBoolean(int index) {
        return requireNonNull(get(index, boolean.class));
    }

    /** As {@link #getBoolean(int)}, by the column's name. */
    public boolean getBoolean(String column) {
        return getBoolean(indexOf(fields, column));
    }

    /** Returns a number that an {@code int} holds exactly, which must not be NULL. */
    public int getInt(int index) {
        return requireNonNull(get(index, int.class));
    }

    /** As {@link #getInt(int)}, by the column's name. */
    public int getInt(String column) {
        return getInt(indexOf(fields, column));
    }

    /** Returns a number that a {@code long} holds exactly, which must not be NULL. */
    public long getLong(int index) {
        return requireNonNull(get(index, long.class));
    }

    /** As {@link #getLong(int)}, by the column's name. */
    public long getLong(String column) {
        return getLong(indexOf(fields, column));
    }

    /** Returns a number, which must not be NULL. */
    public double getDouble(int index) {
        return requireNonNull(get(index, double.class));
    }

    /** As {@link #getDouble(int)}, by the column's name. */
    public double getDouble(String column) {
        return getDouble(indexOf(fields, column));
    }

    /** Returns a number. */
    public @Nullable BigDecimal getBigDecimal(int index) {
        return get(index, BigDecimal.class);
    }

    /** As {@link #getBigDecimal(int)}, by the column's name. */
    public @Nullable BigDecimal getBigDecimal(String column) {
        return getBigDecimal(indexOf(fields, column));
    }

    /** Returns a VARCHAR, or the JSON text of a nested value; {@link #text} takes any type. */
    public @Nullable String getString(int index) {
        return get(index, String.class);
    }

    /** As {@link #getString(int)}, by the column's name. */
    public @Nullable String getString(String column) {
        return getString(indexOf(fields, column));
    }

    /** Returns a BINARY. */
    public byte @Nullable [] getBytes(int index) {
        return get(index, byte[].class);
    }

    /** As {@link #getBytes(int)}, by the column's name. */
    public byte @Nullable [] getBytes(String column) {
        return getBytes(indexOf(fields, column));
    }

    /** Returns a UUID. */
    public @Nullable UUID getUuid(int index) {
        return get(index, UUID.class);
    }

    /** As {@link #getUuid(int)}, by the column's name. */
    public @Nullable UUID getUuid(String column) {
        return getUuid(indexOf(fields, column));
    }

    /** Returns a DATE. */
    public @Nullable LocalDate getLocalDate(int index) {
        return get(index, LocalDate.class);
    }

    /** As {@link #getLocalDate(int)}, by the column's name. */
    public @Nullable LocalDate getLocalDate(String column) {
        return getLocalDate(indexOf(fields, column));
    }

    /** Returns a TIME. */
    public @Nullable LocalTime getLocalTime(int index) {
        return get(index, LocalTime.class);
    }

    /** As {@link #getLocalTime(int)}, by the column's name. */
    public @Nullable LocalTime getLocalTime(String column) {
        return getLocalTime(indexOf(fields, column));
    }

    /** Returns a TIMESTAMP_NTZ. */
    public @Nullable LocalDateTime getLocalDateTime(int index) {
        return get(index, LocalDateTime.class);
    }

    /** As {@link #getLocalDateTime(int)}, by the column's name. */
    public @Nullable LocalDateTime getLocalDateTime(String column) {
        return getLocalDateTime(indexOf(fields, column));
    }

    /** Returns a TIMESTAMP_LTZ or TIMESTAMP_TZ. */
    public @Nullable OffsetDateTime getOffsetDateTime(int index) {
        return get(index, OffsetDateTime.class);
    }

    /** As {@link #getOffsetDateTime(int)}, by the column's name. */
    public @Nullable OffsetDateTime getOffsetDateTime(String column) {
        return getOffsetDateTime(indexOf(fields, column));
    }

    /** Returns a timestamp; a TIMESTAMP_NTZ is taken to be in UTC. */
    public @Nullable Instant getInstant(int index) {
        return get(index, Instant.class);
    }

    /** As {@link #getInstant(int)}, by the column's name. */
    public @Nullable Instant getInstant(String column) {
        return getInstant(indexOf(fields, column));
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

    /** An unmodifiable view of an array that nothing else changes, so that a row need not copy it. */
    private static final class Values extends AbstractList<@Nullable Object> implements RandomAccess {
        private final @Nullable Object[] array;

        Values(@Nullable Object[] array) {
            this.array = array;
        }

        @Override
        public @Nullable Object get(int index) {
            return array[index];
        }

        @Override
        public int size() {
            return array.length;
        }

        @Override
        public @Nullable Object[] toArray() {
            return array.clone();
        }
    }
}
