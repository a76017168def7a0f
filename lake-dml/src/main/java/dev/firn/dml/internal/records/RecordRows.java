package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.Optionals;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.internal.records.InputColumns.Binding;
import dev.firn.dml.internal.records.RecordFormat.InputField;
import dev.firn.engine.spi.iceberg.RecordValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The records of a write as rows, in runs that have the same columns. A run ends before a map with a key that none had
 * before, so other records make one run.
 *
 * <p>A row has a value for each binding. Change data then has whether the record is a delete, and its number. Other rows
 * have, for each binding whose {@linkplain #tracksAbsence absence is tracked}, whether the record has the field.
 *
 * @param <T> the type of the records
 */
final class RecordRows<T> implements Iterator<Row> {
    private static final Field DELETED = new Field("DELETED", SqlType.BOOLEAN);
    private static final Field NUMBER = new Field("NUMBER", SqlType.BIGINT);

    private final Iterator<? extends T> records;
    private final RecordFormat<T> format;
    private final InputColumns<T> columns;
    private final boolean changeData;
    private final List<Integer> key;
    private final int ordering;
    private List<Binding<T>> bindings = List.of();
    private List<Field> fields = List.of();
    private @Nullable T first;
    /** The record that has been read but not yet converted. */
    private @Nullable T pending;

    private long number;
    private boolean runEnded = true;
    /** The number of the first change that is not a delete, or 0. */
    private long firstUpdate;

    RecordRows(Iterator<? extends T> records, RecordFormat<T> format, InputColumns<T> columns, boolean changeData) {
        this.records = records;
        this.format = format;
        this.columns = columns;
        this.changeData = changeData;
        this.key = columns.key();
        this.ordering = columns.ordering().orElse(-1);
    }

    /** Begins the next run, and tells whether there is one. */
    boolean nextRun() {
        if (pending == null && (first != null || !read())) {
            return false;
        }
        runEnded = false;
        bindings = columns.bindings();
        List<Field> all = new ArrayList<>();
        bindings.forEach(binding -> all.add(new Field(
                binding.column().name(),
                RecordValues.loadedType(binding.column().type()))));
        bindings.stream().filter(this::tracksAbsence).forEach(binding -> all.add(new Field("GIVEN", SqlType.BOOLEAN)));
        if (changeData) {
            all.addAll(List.of(DELETED, NUMBER));
        } else {
            columns.lackedColumn().ifPresent(column -> {
                throw lacks(column);
            });
        }
        // The warehouse has no tables without columns.
        fields = List.copyOf(all.isEmpty() ? List.of(NUMBER) : all);
        return true;
    }

    List<Field> fields() {
        return fields;
    }

    List<Binding<T>> bindings() {
        return bindings;
    }

    /** Tells whether a record that lacks a field gives its column the default, which NULL would not. */
    boolean tracksAbsence(Binding<T> binding) {
        return format.isSparse() && !changeData && binding.column().defaultSql().isPresent();
    }

    @Override
    public boolean hasNext() {
        return !runEnded && (pending != null || (read() && !runEnded));
    }

    private boolean read() {
        T record;
        try {
            if (!records.hasNext()) {
                return false;
            }
            record = records.next();
        } catch (RuntimeException e) {
            throw RecordInput.readingFailed(e);
        }
        number++;
        if (record == null) {
            throw ErrorCode.INVALID_ARGUMENT.error("Record " + number + " is null");
        } else if (first == null) {
            first = record;
            columns.bindFirst(record);
        } else if (!format.hasFieldsOf(record, first)) {
            throw ErrorCode.INVALID_ARGUMENT.error("Record " + number + " has other fields than the first record");
        } else if (format.isSparse()) {
            runEnded = widens(record);
        }
        pending = record;
        return true;
    }

    private boolean widens(T record) {
        boolean wider;
        try {
            wider = columns.bindNew(record);
        } catch (FirnException e) {
            throw e.in("record " + number);
        }
        if (wider && firstUpdate > 0) {
            throw partialChange(firstUpdate, columns.bindings().get(bindings.size()));
        }
        return wider;
    }

    @Override
    public Row next() {
        T record = hasNext() ? pending : null;
        if (record == null) {
            throw new NoSuchElementException();
        }
        pending = null;
        boolean deleted = changeData && isDelete(record);
        @Nullable Object[] values = new Object[fields.size()];
        int next = bindings.size();
        for (int i = 0; i < bindings.size(); i++) {
            Binding<T> binding = bindings.get(i);
            Object value = value(record, binding);
            boolean absent = value == RecordFormat.ABSENT;
            if (value == null || absent) {
                checkMissing(binding, absent, deleted);
            } else {
                values[i] = value;
            }
            if (tracksAbsence(binding)) {
                values[next++] = !absent;
            }
        }
        if (changeData) {
            values[next] = deleted;
            values[next + 1] = number;
            firstUpdate = firstUpdate == 0 && !deleted ? number : firstUpdate;
        }
        return Row.wrap(fields, values);
    }

    private @Nullable Object value(T record, Binding<T> binding) {
        try {
            Object value = Optionals.unwrap(binding.field().value().apply(record));
            return value == null || value == RecordFormat.ABSENT
                    ? value
                    : binding.converter().apply(value);
        } catch (RuntimeException e) {
            throw RecordInput.readingFailed(e).in(place(binding));
        }
    }

    private boolean isDelete(T record) {
        Optional<InputField<T>> flag = columns.deleteFlag();
        if (flag.isEmpty()) {
            return false;
        }
        try {
            Object value = Optionals.unwrap(flag.get().value().apply(record));
            return value != null
                    && value != RecordFormat.ABSENT
                    && (Boolean) ColumnValues.scalar(value, SqlType.BOOLEAN);
        } catch (RuntimeException e) {
            throw RecordInput.readingFailed(e).in("field " + flag.get().name() + " of record " + number);
        }
    }

    /** Fails if a record may not be without a value for a column. A delete needs only its key and ordering. */
    private void checkMissing(Binding<T> binding, boolean absent, boolean deleted) {
        TableColumn column = binding.column();
        if (binding.ordinal() == ordering) {
            throw ErrorCode.NULL_NOT_ALLOWED.error(
                    "Record " + number + " has NULL in " + binding.field().name() + ", which orders the changes");
        } else if (!absent) {
            if (!column.nullable() && !deleted && (!changeData || format.checksEveryChange())) {
                throw ErrorCode.NULL_NOT_ALLOWED.error("NULL in the non-nullable " + place(binding));
            }
        } else if (changeData) {
            if (!deleted || key.contains(binding.ordinal())) {
                throw partialChange(number, binding);
            }
        } else if (!columns.allowMissing(binding.ordinal(), column)) {
            throw lacks(column);
        }
    }

    private FirnException lacks(TableColumn column) {
        return ErrorCode.NULL_NOT_ALLOWED.error(
                "Record " + number + " has no field for the non-nullable column " + Name.quote(column.name()));
    }

    /** An update sets every column that any change has, so the one that lacks it would erase the stored value. */
    private static FirnException partialChange(long record, Binding<?> binding) {
        return ErrorCode.INVALID_ARGUMENT
                .error("Record " + record + " lacks the field "
                        + binding.field().name() + ", which other changes have")
                .withRemedy("Give all the changes of one upsert the same keys. Only a delete may have fewer.");
    }

    private String place(Binding<T> binding) {
        return "column " + Name.quote(binding.column().name()) + " of record " + number + " (field "
                + binding.field().name() + ")";
    }
}
