package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.Upsert;
import dev.firn.engine.spi.iceberg.RecordValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's generic records as rows. The first record's fields decide the columns. Rows of change data end in two more:
 * whether the record is a delete, and its number.
 */
final class RecordRows implements Iterator<Row> {
    private static final Field DELETED = new Field("DELETED", SqlType.BOOLEAN);
    private static final Field NUMBER = new Field("NUMBER", SqlType.BIGINT);

    private final Iterator<? extends Record> records;
    private final Types.StructType struct;
    private final List<Integer> positions = new ArrayList<>();
    private final List<Integer> ordinals = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final boolean changeData;
    private final Optional<Integer> flagAt;
    private final Optional<Integer> orderingAt;
    private @Nullable Record first;
    private long number;

    /** There is at least one record. */
    RecordRows(Iterator<? extends Record> records, IcebergTable table, Optional<Upsert> upsert) {
        this.records = records;
        this.first = read();
        this.struct = first.struct();
        this.changeData = upsert.isPresent();
        this.flagAt = upsert.flatMap(Upsert::deleteFlag).map(this::position);
        this.orderingAt = upsert.flatMap(Upsert::ordering).map(this::position);
        upsert.ifPresent(how -> how.key().forEach(this::position));
        for (int position = 0; position < struct.fields().size(); position++) {
            String name = struct.fields().get(position).name();
            if (!flagAt.equals(Optional.of(position)) || StoredNames.find(table, name) >= 0) {
                addColumn(position, name, table);
            }
        }
        if (changeData) {
            fields.addAll(List.of(DELETED, NUMBER));
        }
    }

    private int position(String name) {
        Types.NestedField field = struct.field(name) != null ? struct.field(name) : struct.caseInsensitiveField(name);
        if (field == null) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error("The records have no field " + name)
                    .withRemedy(Suggestions.didYouMean(
                            name,
                            struct.fields().stream()
                                    .map(Types.NestedField::name)
                                    .toList()));
        }
        return struct.fields().indexOf(field);
    }

    private void addColumn(int position, String name, IcebergTable table) {
        int ordinal = StoredNames.require(table, name, "The records' field");
        TableColumn column = table.columns().get(ordinal);
        if (ordinals.contains(ordinal)) {
            throw ErrorCode.AMBIGUOUS_NAME.error("The records have two fields for column " + Name.quote(column.name()));
        }
        positions.add(position);
        ordinals.add(ordinal);
        fields.add(new Field(column.name(), RecordValues.loadedType(column.type())));
    }

    List<Field> fields() {
        return fields;
    }

    /** Returns, for each field that is a column of the table, its ordinal there. */
    List<Integer> ordinals() {
        return ordinals;
    }

    @Override
    public boolean hasNext() {
        return first != null || RecordInput.reading(records::hasNext);
    }

    @Override
    public Row next() {
        Record record = first != null ? first : read();
        first = null;
        number++;
        if (!record.struct().equals(struct)) {
            throw ErrorCode.INVALID_ARGUMENT.error("Record " + number + " has other fields than the first record");
        }
        if (orderingAt.isPresent() && record.get(orderingAt.get()) == null) {
            throw ErrorCode.NULL_NOT_ALLOWED.error("Record " + number + " has NULL in "
                    + struct.fields().get(orderingAt.get()).name() + ", which orders the changes");
        }
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (int position : positions) {
            Field field = fields.get(values.size());
            values.add(value(record, position, field.name(), field.type()));
        }
        if (changeData) {
            values.add(flagAt.isPresent()
                    && Boolean.TRUE.equals(value(
                            record,
                            flagAt.get(),
                            struct.fields().get(flagAt.get()).name(),
                            SqlType.BOOLEAN)));
            values.add(number);
        }
        return new Row(fields, values);
    }

    private Record read() {
        return RecordInput.reading(() -> Optional.<Record>ofNullable(records.next()))
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error("Record " + (number + 1) + " is null"));
    }

    private @Nullable Object value(Record record, int position, String column, SqlType type) {
        Object value = record.get(position);
        try {
            return value == null ? null : RecordValues.convert(value, type);
        } catch (FirnException e) {
            throw e.code()
                    .error(e.problem() + ", in column " + Name.quote(column) + " of record " + number)
                    .causedBy(e);
        }
    }
}
