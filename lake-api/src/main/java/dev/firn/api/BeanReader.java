package dev.firn.api;

import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.api.spi.beans.JavaType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a record or bean of the columns of a row, or of the members of an object. Names are matched once. */
final class BeanReader {
    private final JavaType type;
    private final BeanClass bean;
    private final String noun;
    private final List<String> names;
    /** For each property, the index of its field; or -1 if a document lacks it. */
    private final int[] sources;

    private final ValueReader[] readers;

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
        for (int i = 0; i < sources.length; i++) {
            BeanClass.Property property = bean.properties().get(i);
            sources[i] = source(property.name(), sparse);
            try {
                readers[i] = readerOf.apply(
                        sources[i] < 0
                                ? SqlType.VARIANT
                                : fields.get(sources[i]).type(),
                        type.resolve(property.assignedType()));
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

    Object read(List<@Nullable Object> values) {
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
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Making a " + type + " failed with " + e)
                    .causedBy(e);
        }
    }

    private String place(int property) {
        String name = type + "." + bean.properties().get(property).name();
        return sources[property] < 0
                ? name + ", which has no " + noun
                : name + " from " + noun + " " + Name.quote(names.get(sources[property]));
    }
}
