package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.JavaColumns;
import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.api.spi.beans.JavaType;
import dev.firn.api.spi.beans.Optionals;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.RecordValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The kinds of Java object that can be written to a table. */
final class RecordFormats {
    static final RecordFormat<Record> ICEBERG = new IcebergRecords();

    private RecordFormats() {}

    /** Returns the format of a record or bean class, of {@code Map} or of {@code Row}. */
    @SuppressWarnings("unchecked")
    static <T> RecordFormat<T> of(Class<T> type) {
        if (type == Map.class) {
            return (RecordFormat<T>) new Maps();
        }
        return type == Row.class ? (RecordFormat<T>) new RowRecords() : new Beans<>(type, JavaColumns.require(type));
    }

    private record Beans<T>(Class<T> type, BeanClass bean) implements RecordFormat<T> {
        @Override
        public List<InputField<T>> fields(T record) {
            return bean.properties().stream()
                    .map(property -> new InputField<T>(
                            property.name(),
                            property::get,
                            () -> JavaColumns.typeOf(JavaType.of(type).resolve(property.type()))))
                    .toList();
        }

        @Override
        public List<Integer> columns(String field, IcebergTable table) {
            return ColumnNames.matches(field, bean, RecordFormat.names(table));
        }

        /** If a property has no column, all are read, so that the error can list them. */
        @Override
        public List<Integer> scanned(IcebergTable table) {
            List<List<Integer>> matches = bean.properties().stream()
                    .map(property -> columns(property.name(), table))
                    .toList();
            return matches.contains(List.of())
                    ? List.of()
                    : matches.stream().flatMap(List::stream).distinct().toList();
        }
    }

    private static final class Maps implements RecordFormat<Map<?, ?>> {
        @Override
        public List<InputField<Map<?, ?>>> fields(Map<?, ?> record) {
            List<InputField<Map<?, ?>>> fields = new ArrayList<>();
            record.forEach((key, value) -> {
                if (!(key instanceof String name) || name.isEmpty()) {
                    throw ErrorCode.INVALID_ARGUMENT.error("The key '" + key + "' is not the name of a column");
                }
                fields.add(new InputField<>(name, map -> valueOf(name, map), () -> typeOf(Optionals.unwrap(value))));
            });
            return fields;
        }

        private static @Nullable Object valueOf(String key, Map<?, ?> map) {
            Object value = map.get(key);
            return value != null || map.containsKey(key) ? value : ABSENT;
        }

        /** One value says little of the others, so the type is the widest of its family. */
        private static SqlType typeOf(@Nullable Object value) {
            if (value == null) {
                return SqlType.NULL;
            }
            return ColumnValues.scalarType(value).map(RecordValues::loadedType).orElse(SqlType.VARIANT);
        }

        @Override
        public boolean isSparse() {
            return true;
        }

        @Override
        public boolean hasOnly(Map<?, ?> record, Set<String> names) {
            return names.containsAll(record.keySet());
        }
    }

    private static final class RowRecords implements RecordFormat<Row> {
        @Override
        public List<InputField<Row>> fields(Row record) {
            List<InputField<Row>> fields = new ArrayList<>();
            for (Field field : record.fields()) {
                int index = fields.size();
                SqlType type = field.type();
                // As Java objects, the members of a structured value are matched and checked as a bean's are.
                fields.add(
                        type.isStructured()
                                ? new InputField<>(field.name(), row -> row.get(index, Object.class), () -> type)
                                : new InputField<>(
                                        field.name(), row -> row.get(index), () -> RecordValues.loadedType(type)));
            }
            return fields;
        }

        @Override
        public boolean hasFieldsOf(Row record, Row first) {
            return record.fields().equals(first.fields());
        }
    }

    private static final class IcebergRecords implements RecordFormat<Record> {
        @Override
        public List<InputField<Record>> fields(Record record) {
            List<InputField<Record>> fields = new ArrayList<>();
            for (Types.NestedField field : record.struct().fields()) {
                int position = fields.size();
                fields.add(new InputField<>(
                        field.name(),
                        each -> each.get(position),
                        () -> SchemaMapping.toSql(field, Map.of()).type()));
            }
            return fields;
        }

        @Override
        public boolean hasFieldsOf(Record record, Record first) {
            return record.struct().equals(first.struct());
        }

        @Override
        public List<Integer> columns(String field, IcebergTable table) {
            int ordinal = StoredNames.find(table, field);
            return ordinal >= 0 ? List.of(ordinal) : RecordFormat.super.columns(field, table);
        }

        /** The values are converted as INSERT converts them, so a decimal is rounded to its column's scale. */
        @Override
        public Function<Object, @Nullable Object> converter(SqlType column) {
            SqlType loaded = RecordValues.loadedType(column);
            Function<Object, @Nullable Object> instants = ColumnValues.converter(column);
            return value -> value instanceof Instant ? instants.apply(value) : RecordValues.convert(value, loaded);
        }

        @Override
        public boolean checksEveryChange() {
            return false;
        }
    }
}
