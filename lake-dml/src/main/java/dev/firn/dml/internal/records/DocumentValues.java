package dev.firn.dml.internal.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.api.spi.beans.ExactNumbers;
import dev.firn.api.spi.beans.Optionals;
import dev.firn.api.spi.text.ValueText;
import dev.firn.engine.spi.iceberg.RecordValues;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.ValueConverter;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** Turns nested Java objects into the JSON of one semi-structured or structured column. One thread uses it. */
final class DocumentValues {
    /** Deeper than any document that Firn reads, and so a sign that an object contains itself. */
    private static final int MOST_DEPTH = 1000;

    /** For each structured OBJECT type, the member that each name seen so far matches. */
    private final IdentityHashMap<SqlType, Map<String, Field>> members = new IdentityHashMap<>();

    private DocumentValues() {}

    /** Returns the converter to canonical JSON. A string for the column itself is JSON text; one inside is a string. */
    static Function<Object, String> converter(SqlType column) {
        DocumentValues values = new DocumentValues();
        return value -> {
            if (!(value instanceof CharSequence || value instanceof JsonNode)) {
                return Json.text(values.tree(value, column, 0));
            }
            Object tree = parse(value.toString());
            return Json.text(Objects.requireNonNullElse(
                    column.kind() == SqlType.Kind.VARIANT ? tree : checked(tree, column), Json.NULL));
        };
    }

    private static Object parse(String text) {
        try {
            return Json.parse(text, false).orElseThrow(() -> ErrorCode.MALFORMED_DATA.error("Blank text is not JSON"));
        } catch (FirnException e) {
            throw e.withRemedy("A String for a semi-structured column is JSON text, in which a string has quotes.");
        }
    }

    /** Casts a document here, where a failure can name its record. */
    private static @Nullable Object checked(Object tree, SqlType column) {
        Object text = ValueConverter.fromTree(tree, column, ZoneOffset.UTC);
        return text == null ? null : tree;
    }

    private Object tree(@Nullable Object given, SqlType type, int depth) {
        Object value = Optionals.unwrap(given);
        if (value == null) {
            return Json.NULL;
        } else if (!type.isJson()) {
            return leaf(ColumnValues.scalar(value, type));
        } else if (depth >= MOST_DEPTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The value contains itself, or is over " + MOST_DEPTH + " levels deep");
        } else if (value instanceof JsonNode) {
            return parse(value.toString());
        } else if (value instanceof Record || value instanceof Variant) {
            return Json.tree((String) Objects.requireNonNull(RecordValues.convert(value, SqlType.VARIANT)));
        }
        Optional<SqlType> scalar = ColumnValues.scalarType(value);
        if (scalar.isPresent()) {
            require(value, type);
            return untyped(value, scalar.get());
        }
        return value instanceof Collection || value.getClass().isArray()
                ? array(value, type, depth)
                : object(value, type, depth);
    }

    private static void require(Object value, SqlType type, SqlType.Kind... suitable) {
        if (type.kind() != SqlType.Kind.VARIANT && !List.of(suitable).contains(type.kind())) {
            throw ColumnValues.mismatch(value, type);
        }
    }

    /** Returns a scalar for which no type is declared. A decimal keeps its own scale, and a time its offset. */
    private static Object untyped(Object value, SqlType own) {
        if (own.kind() == SqlType.Kind.DECIMAL) {
            BigDecimal number = ExactNumbers.toDecimal((Number) value);
            int scale = Math.min(Math.max(number.stripTrailingZeros().scale(), 0), SqlType.MAX_PRECISION);
            return ColumnValues.scalar(number, SqlType.decimal(SqlType.MAX_PRECISION, scale));
        } else if (value instanceof ZonedDateTime time) {
            return leaf(time.toOffsetDateTime());
        }
        return leaf(value instanceof OffsetDateTime ? value : ColumnValues.scalar(value, own));
    }

    private static Object leaf(Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            return value;
        }
        return ValueText.of(value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }

    private Object array(Object value, SqlType type, int depth) {
        require(value, type, SqlType.Kind.ARRAY, SqlType.Kind.LIST);
        Collection<?> elements = value instanceof Collection<?> collection
                ? collection
                : IntStream.range(0, Array.getLength(value))
                        .mapToObj(i -> Array.get(value, i))
                        .toList();
        List<Object> array = new ArrayList<>(elements.size());
        for (Object element : elements) {
            try {
                array.add(tree(element, part(type, 0), depth + 1));
            } catch (FirnException e) {
                throw within(e, "element " + array.size());
            }
        }
        return array;
    }

    private Object object(Object value, SqlType type, int depth) {
        require(value, type, SqlType.Kind.OBJECT, SqlType.Kind.MAP, SqlType.Kind.STRUCT);
        Map<String, Object> object = Json.newObject();
        forEachMember(value, type, (key, member) -> {
            try {
                Field field = type.kind() == SqlType.Kind.STRUCT
                        ? member(type, key(key, SqlType.VARIANT))
                        : new Field(key(key, part(type, 0)), part(type, 1));
                if (object.put(field.name(), tree(member, field.type(), depth + 1)) != null) {
                    throw ErrorCode.AMBIGUOUS_NAME.error("There are two values for " + field.name());
                }
            } catch (FirnException e) {
                throw within(e, "member " + key);
            }
        });
        return object;
    }

    private static void forEachMember(
            Object value, SqlType type, BiConsumer<@Nullable Object, @Nullable Object> action) {
        if (value instanceof Map<?, ?> map) {
            map.forEach(action);
        } else {
            BeanClass.of(value.getClass())
                    .orElseThrow(() -> ColumnValues.mismatch(value, type))
                    .properties()
                    .forEach(property -> action.accept(property.name(), property.get(value)));
        }
    }

    /** JSON's keys are text, so a key of any scalar type suits a map whose keys are. */
    private static String key(@Nullable Object key, SqlType declared) {
        if (key == null) {
            throw ErrorCode.NULL_NOT_ALLOWED.error("A map's key cannot be null");
        }
        SqlType own = ColumnValues.scalarType(key).orElseThrow(() -> ColumnValues.mismatch(key, SqlType.VARCHAR));
        boolean text = declared.isJson() || declared.kind() == SqlType.Kind.VARCHAR;
        return ValueText.of(text ? untyped(key, own) : leaf(ColumnValues.scalar(key, declared)));
    }

    private Field member(SqlType struct, String name) {
        return members.computeIfAbsent(struct, unused -> new HashMap<>()).computeIfAbsent(name, unused -> {
            List<Integer> found = ColumnNames.exactOrMatches(
                    name, struct.fields().stream().map(Field::name).toList());
            if (found.size() != 1) {
                throw found.isEmpty()
                        ? ErrorCode.COLUMN_NOT_FOUND.error(struct + " has no such member")
                        : ErrorCode.AMBIGUOUS_NAME.error(struct + " has several members that match");
            }
            return struct.fields().get(found.get(0));
        });
    }

    /** Returns the type of a list's elements, or of a map's keys or values. */
    private static SqlType part(SqlType type, int index) {
        return type.isStructured() ? type.fields().get(index).type() : SqlType.VARIANT;
    }

    /** The path to a value that is too deep would be as long as the limit. */
    private static FirnException within(FirnException failure, String place) {
        return failure.code() == ErrorCode.LIMIT_EXCEEDED ? failure : failure.in(place);
    }
}
