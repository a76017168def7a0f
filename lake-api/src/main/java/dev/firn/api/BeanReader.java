package dev.firn.api;

import dev.firn.api.spi.batch.RowBatch;
import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.ColumnConstructor;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.api.spi.beans.JavaType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a record or bean of the columns of a row, or of the members of an object. Names are matched once. */
final class BeanReader implements Function<Row, Object> {
    /** Fewer rows are not worth the setting up of a {@link ColumnConstructor}. */
    private static final int LARGE_BATCH = 1000;

    private final JavaType type;
    private final BeanClass bean;
    private final String noun;
    private final List<String> names;
    /** For each property, the index of its field; or -1 if a document lacks it. */
    private final int[] sources;

    private final ValueReader[] readers;
    /** For each property, whether its column's values are of its class already. */
    private final boolean[] unconverted;

    /** The noun is what a message calls a field. Unless they are {@code sparse}, each property must have one. */
    private BeanReader(
            JavaType type,
            List<Field> fields,
            String noun,
            boolean sparse,
            BiFunction<SqlType, JavaType, ValueReader> readerOf) {
        this.type = type;
        this.bean = creatable(type);
        this.noun = noun;
        this.names = fields.stream().map(Field::name).toList();
        this.sources = new int[bean.properties().size()];
        this.readers = new ValueReader[sources.length];
        this.unconverted = new boolean[sources.length];
        for (int i = 0; i < sources.length; i++) {
            BeanClass.Property property = bean.properties().get(i);
            sources[i] = source(property.name(), sparse);
            SqlType given =
                    sources[i] < 0 ? SqlType.VARIANT : fields.get(sources[i]).type();
            JavaType wanted = type.resolve(property.assignedType());
            unconverted[i] = given.valueClass() == wanted.boxed();
            try {
                readers[i] = readerOf.apply(given, wanted);
            } catch (FirnException e) {
                throw e.in(place(i));
            }
        }
    }

    static BeanReader ofRows(List<Field> columns, JavaType type) {
        return new BeanReader(type, columns, "column", false, ValueReader::of);
    }

    /** Returns the reader of parsed objects. A key that an object lacks is NULL, unless its type declares its members. */
    static Function<Object, @Nullable Object> ofObjects(SqlType declared, JavaType type) {
        creatable(type);
        BeanReader fixed = declared.kind() == SqlType.Kind.STRUCT
                ? new BeanReader(type, declared.fields(), "member", false, DocumentReaders::of)
                : null;
        // Objects mostly have the keys of the one before. Waiting for the first also lets a class contain itself.
        @Nullable BeanReader[] last = {fixed};
        return value -> {
            if (!(value instanceof Map<?, ?> members)) {
                throw ScalarReader.invalid(value, type);
            }
            BeanReader reader = last[0];
            if (reader == null || (fixed == null && !reader.names.equals(List.copyOf(members.keySet())))) {
                List<Field> keys = members.keySet().stream()
                        .map(key -> new Field((String) key, DocumentReaders.member(declared, 1)))
                        .toList();
                reader = new BeanReader(type, keys, "member", true, DocumentReaders::of);
                last[0] = reader;
            }
            List<@Nullable Object> values = new ArrayList<>(reader.names.size());
            reader.names.forEach(name -> values.add(members.get(name)));
            return reader.read(values);
        };
    }

    private static BeanClass creatable(JavaType type) {
        return BeanClass.of(type.raw())
                .filter(BeanClass::isCreatable)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH
                        .error("Firn cannot make a " + type.raw().getTypeName())
                        .withRemedy("Use a record, or a bean with a constructor without parameters whose properties"
                                + " can all be set. A named module must open its package."));
    }

    private int source(String property, boolean sparse) {
        List<Integer> found = ColumnNames.matches(property, bean, names);
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME
                    .error(type + "." + property + " matches the " + noun + "s "
                            + found.stream().map(i -> Name.quote(names.get(i))).collect(Collectors.joining(" and ")))
                    .withRemedy("Select one of them, or give the other an alias.");
        } else if (found.isEmpty() && !sparse) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error(type + "." + property + " matches no " + noun)
                    .withRemedy("The " + noun + "s are "
                            + names.stream().map(Name::quote).collect(Collectors.joining(", ")) + ".");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    @Override
    public Object apply(Row row) {
        return read(row.values());
    }

    /**
     * Converts a batch column by column, and returns what makes the record of each row. Returns nothing if its rows must
     * be read one by one, as when a value does not fit: that gives the rows before it, and then the error.
     */
    Optional<IntFunction<Object>> over(RowBatch batch) {
        if (batch.size() < LARGE_BATCH || bean.columnConstructor().isEmpty()) {
            return Optional.empty();
        }
        ColumnConstructor constructor = bean.columnConstructor().get();
        Object[] arrays = new Object[sources.length];
        try {
            Arrays.setAll(arrays, i -> column(batch, i, constructor.arrayType(i)));
        } catch (FirnException | ArithmeticException e) {
            return Optional.empty();
        }
        return Optional.of(row -> {
            try {
                return constructor.create(arrays, row);
            } catch (RuntimeException e) {
                throw creationFailed(e);
            }
        });
    }

    private Object column(RowBatch batch, int property, Class<?> arrayType) {
        Object given = batch.columns().get(sources[property]);
        if (given.getClass() == arrayType && (!(given instanceof Object[] objects) || suits(objects, property))) {
            return given;
        } else if (given instanceof long[] integers && arrayType == int[].class) {
            int[] narrowed = new int[integers.length];
            for (int row = 0; row < narrowed.length; row++) {
                narrowed[row] = Math.toIntExact(integers[row]);
            }
            return narrowed;
        }
        @Nullable Object[] values = new Object[batch.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = readers[property].read(batch.get(sources[property], row));
        }
        if (arrayType == long[].class) {
            return Stream.of(values).mapToLong(Long.class::cast).toArray();
        } else if (arrayType == int[].class) {
            return Stream.of(values).mapToInt(Integer.class::cast).toArray();
        } else if (arrayType == boolean[].class) {
            boolean[] flags = new boolean[values.length];
            for (int row = 0; row < flags.length; row++) {
                flags[row] = Boolean.TRUE.equals(values[row]);
            }
            return flags;
        }
        return arrayType == double[].class
                ? Stream.of(values).mapToDouble(Double.class::cast).toArray()
                : values;
    }

    private boolean suits(@Nullable Object[] values, int property) {
        if (unconverted[property] && Arrays.asList(values).contains(null)) {
            // A primitive refuses it.
            readers[property].read(null);
        }
        return unconverted[property];
    }

    private Object read(List<@Nullable Object> values) {
        @Nullable Object[] arguments = new Object[sources.length];
        int i = 0;
        try {
            for (; i < sources.length; i++) {
                arguments[i] = readers[i].read(sources[i] < 0 ? null : values.get(sources[i]));
            }
        } catch (FirnException e) {
            throw e.in(place(i));
        }
        try {
            return bean.create(arguments);
        } catch (RuntimeException e) {
            throw creationFailed(e);
        }
    }

    private FirnException creationFailed(RuntimeException failure) {
        return ErrorCode.INVALID_ARGUMENT
                .error("Making a " + type + " failed with " + failure)
                .causedBy(failure);
    }

    private String place(int property) {
        String name = type + "." + bean.properties().get(property).name();
        return sources[property] < 0
                ? name + ", which has no " + noun
                : name + " from " + noun + " " + Name.quote(names.get(sources[property]));
    }
}
