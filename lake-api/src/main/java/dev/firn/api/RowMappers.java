package dev.firn.api;

import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.JavaType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses how whole rows become Java objects. The names and types are checked before any row is read. */
final class RowMappers {
    private RowMappers() {}

    /** A record or bean takes the columns by name, a map takes them all, and any other class the only column. */
    @SuppressWarnings("unchecked")
    static <T> Function<Row, T> to(Class<T> type, List<Field> columns) {
        if (type == Row.class) {
            return type::cast;
        } else if (type == Map.class) {
            return toMaps(columns).andThen(type::cast);
        } else if (BeanClass.of(type).isPresent()) {
            return (Function<Row, T>) (Function<Row, ?>) BeanReader.ofRows(columns, JavaType.of(type));
        } else if (columns.size() != 1) {
            throw ErrorCode.TYPE_MISMATCH
                    .error("Rows of " + columns.size() + " columns cannot be read as " + type.getTypeName())
                    .withRemedy("Use a record or a bean, or select one column.");
        }
        ValueReader reader = column(columns.get(0), JavaType.of(type));
        return row -> (T) reader.read(row.get(0));
    }

    static Function<Row, Map<String, @Nullable Object>> toMaps(List<Field> columns) {
        Map<String, ValueReader> readers = new LinkedHashMap<>();
        for (Field column : columns) {
            if (readers.put(column.name(), column(column, JavaType.OBJECT)) != null) {
                throw ErrorCode.AMBIGUOUS_NAME
                        .error("The result has two columns named " + Name.quote(column.name()))
                        .withRemedy("Give one of them an alias.");
            }
        }
        return row -> {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            readers.forEach((name, reader) -> map.put(name, reader.read(row.get(map.size()))));
            return map;
        };
    }

    /** Returns the reader of one column, whose errors name it. */
    static ValueReader column(Field column, JavaType type) {
        ValueReader reader;
        try {
            reader = ValueReader.of(column.type(), type);
        } catch (FirnException e) {
            throw e.in("column " + Name.quote(column.name()));
        }
        return value -> {
            try {
                return reader.read(value);
            } catch (FirnException e) {
                throw e.in("column " + Name.quote(column.name()));
            }
        };
    }
}
