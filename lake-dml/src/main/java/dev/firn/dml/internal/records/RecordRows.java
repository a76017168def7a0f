package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.internal.Suggestions;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.catalog.internal.table.TableColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's generic records as rows. The first record's fields decide the columns. */
final class RecordRows implements Iterator<Row> {
    private final Iterator<? extends Record> records;
    private final Types.StructType struct;
    private final List<Integer> ordinals = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private @Nullable Record first;
    private long number;

    /** There is at least one record. */
    RecordRows(Iterator<? extends Record> records, IcebergTable table) {
        this.records = records;
        this.first = records.next();
        this.struct = first.struct();
        List<TableColumn> columns = table.columns();
        List<String> stored = table.metadata().schema().columns().stream()
                .map(Types.NestedField::name)
                .toList();
        for (Types.NestedField field : struct.fields()) {
            int ordinal = stored.indexOf(field.name().toLowerCase(Locale.ROOT));
            if (ordinal < 0) {
                throw ErrorCode.COLUMN_NOT_FOUND
                        .error("The records' field " + field.name() + " is not a column of " + table.name())
                        .withRemedy(Suggestions.didYouMean(field.name(), stored));
            } else if (ordinals.contains(ordinal)) {
                throw ErrorCode.AMBIGUOUS_NAME.error("The records have two fields for column " + stored.get(ordinal));
            }
            ordinals.add(ordinal);
            TableColumn column = columns.get(ordinal);
            fields.add(new Field(column.name(), RecordValues.loadedType(column.type())));
        }
    }

    List<Field> fields() {
        return fields;
    }

    /** Returns, for each field, the ordinal of its column in the table. */
    List<Integer> ordinals() {
        return ordinals;
    }

    @Override
    public boolean hasNext() {
        return first != null || records.hasNext();
    }

    @Override
    public Row next() {
        Record record = first != null ? first : records.next();
        first = null;
        number++;
        if (!record.struct().equals(struct)) {
            throw ErrorCode.INVALID_ARGUMENT.error("Record " + number + " has other fields than the first record");
        }
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (Field field : fields) {
            Object value = record.get(values.size());
            try {
                values.add(value == null ? null : RecordValues.convert(value, field.type()));
            } catch (FirnException e) {
                throw e.code()
                        .error(e.problem() + ", in column " + Name.quote(field.name()) + " of record " + number)
                        .causedBy(e);
            }
        }
        return new Row(fields, values);
    }
}
