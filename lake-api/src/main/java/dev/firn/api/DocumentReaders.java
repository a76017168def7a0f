package dev.firn.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firn.api.spi.beans.JavaType;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns semi-structured and structured values, which a {@link Row} holds as JSON, into nested Java objects. */
final class DocumentReaders {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final List<Supplier<Collection<@Nullable Object>>> COLLECTIONS =
            List.of(ArrayList::new, LinkedHashSet::new, TreeSet::new);
    private static final List<Supplier<Map<@Nullable Object, @Nullable Object>>> MAPS =
            List.of(LinkedHashMap::new, TreeMap::new);

    private DocumentReaders() {}

    /** Returns a document as plain Java: null, Boolean, Long, BigDecimal, Double, String, List and Map. */
    static @Nullable Object parse(String text) {
        try (JsonParser parser = JSON.createParser(text)) {
            parser.nextToken();
            return parse(parser);
        } catch (IOException e) {
            throw ErrorCode.MALFORMED_DATA.error("The value is not JSON").causedBy(e);
        }
    }

    private static @Nullable Object parse(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    members.put(key, parse(parser));
                }
                yield members;
            }
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(parse(parser));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getDecimalValue()
                        : (Object) parser.getLongValue();
            // Firn writes each floating-point number with an exponent, and no exact one.
            case VALUE_NUMBER_FLOAT ->
                parser.isNaN() || parser.getText().contains("e")
                        ? (Object) parser.getDoubleValue()
                        : parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> parser.getText();
            default -> null;
        };
    }

    /** Returns the reader of {@linkplain #parse parsed} values of a type, which is VARIANT where none is declared. */
    static ValueReader of(SqlType declared, JavaType target) {
        return ValueReader.nullable(target, plain -> plain(declared, plain));
    }

    private static Function<Object, @Nullable Object> plain(SqlType declared, JavaType target) {
        Optional<ScalarReader> scalar = ScalarReader.to(target);
        if (target.equals(JavaType.OBJECT)) {
            return natural(declared);
        } else if (scalar.isPresent()) {
            if (declared.kind() != SqlType.Kind.VARIANT
                    && (declared.isJson() || !scalar.get().takes(declared.valueClass()))) {
                throw ValueReader.mismatch(declared, target);
            }
            Function<Object, @Nullable Object> typed = natural(declared);
            return leaf -> scalar.get().readJson(typed.apply(leaf));
        } else if (target.isSequence()) {
            return sequence(declared, target);
        }
        require(declared, target, SqlType.Kind.OBJECT, SqlType.Kind.MAP, SqlType.Kind.STRUCT);
        return target.isMap() ? map(declared, target) : BeanReader.ofObjects(declared, target);
    }

    private static void require(SqlType declared, JavaType target, SqlType.Kind... suitable) {
        if (declared.kind() != SqlType.Kind.VARIANT && !List.of(suitable).contains(declared.kind())) {
            throw ValueReader.mismatch(declared, target);
        }
    }

    /** Returns the reader that gives each member of a structured value the class that a column of its type has. */
    private static Function<Object, @Nullable Object> natural(SqlType declared) {
        return switch (declared.kind()) {
            case VARIANT, OBJECT, ARRAY, NULL -> value -> value;
            case LIST -> sequence(declared, JavaType.of(List.class));
            case MAP, STRUCT -> map(declared, JavaType.of(Map.class));
            default -> {
                ScalarReader reader =
                        ScalarReader.to(JavaType.of(declared.valueClass())).orElseThrow();
                yield leaf -> {
                    Object value = reader.readJson(leaf);
                    return value instanceof BigDecimal number ? number.setScale(declared.scale()) : value;
                };
            }
        };
    }

    private static Function<Object, @Nullable Object> sequence(SqlType declared, JavaType target) {
        require(declared, target, SqlType.Kind.ARRAY, SqlType.Kind.LIST);
        ValueReader element = of(member(declared, 0), target.argument(0));
        Supplier<Collection<@Nullable Object>> empty = collection(target);
        return value -> {
            if (!(value instanceof List<?> given)) {
                throw ScalarReader.invalid(value, target);
            }
            Collection<@Nullable Object> elements = empty.get();
            for (Object each : given) {
                int index = elements.size();
                try {
                    add(elements, element.read(each), target);
                } catch (FirnException e) {
                    throw e.in("element " + index);
                }
            }
            return target.raw().isArray() ? array(elements, target.argument(0).raw()) : elements;
        };
    }

    private static void add(Collection<@Nullable Object> elements, @Nullable Object element, JavaType target) {
        if (element == null && (elements instanceof TreeSet || elements instanceof EnumSet)) {
            throw ErrorCode.NULL_NOT_ALLOWED.error("A " + target + " cannot hold NULL");
        } else if (!elements.add(element)) {
            throw ErrorCode.INVALID_CAST
                    .error("An array that repeats a value cannot be read as " + target)
                    .withRemedy("Read it as a List, or use ARRAY_DISTINCT.");
        }
    }

    private static Object array(Collection<@Nullable Object> elements, Class<?> elementType) {
        Object array = Array.newInstance(elementType, elements.size());
        int index = 0;
        for (Object element : elements) {
            Array.set(array, index++, element);
        }
        return array;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Supplier<Collection<@Nullable Object>> collection(JavaType target) {
        if (target.raw() == EnumSet.class && target.argument(0).raw().isEnum()) {
            return () -> EnumSet.noneOf((Class) target.argument(0).raw());
        }
        return target.raw().isArray() ? ArrayList::new : implementation(COLLECTIONS, target);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Supplier<Map<@Nullable Object, @Nullable Object>> emptyMap(JavaType target) {
        return target.raw() == EnumMap.class && target.argument(0).raw().isEnum()
                ? () -> new EnumMap(target.argument(0).raw())
                : implementation(MAPS, target);
    }

    private static <C> Supplier<C> implementation(List<Supplier<C>> known, JavaType target) {
        return known.stream()
                .filter(empty -> target.raw().isInstance(empty.get()))
                .findFirst()
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH
                        .error("Firn cannot make a " + target)
                        .withRemedy("Declare a List, Set or Map."));
    }

    private static Function<Object, @Nullable Object> map(SqlType declared, JavaType target) {
        boolean struct = declared.kind() == SqlType.Kind.STRUCT;
        // JSON's keys are strings, so a String suits a key of any type.
        ValueReader keys = of(
                struct || target.argument(0).raw() == String.class ? SqlType.VARIANT : member(declared, 0),
                target.argument(0));
        ValueReader values = of(struct ? SqlType.VARIANT : member(declared, 1), target.argument(1));
        Map<String, ValueReader> members = new LinkedHashMap<>();
        for (Field member : struct ? declared.fields() : List.<Field>of()) {
            members.put(member.name(), of(member.type(), target.argument(1)));
        }
        Supplier<Map<@Nullable Object, @Nullable Object>> empty = emptyMap(target);
        return value -> {
            if (!(value instanceof Map<?, ?> given)) {
                throw ScalarReader.invalid(value, target);
            }
            Map<@Nullable Object, @Nullable Object> entries = empty.get();
            given.forEach((key, member) -> {
                try {
                    entries.put(
                            keys.read(key), members.getOrDefault(key, values).read(member));
                } catch (FirnException e) {
                    throw e.in("member " + key);
                }
            });
            if (entries.size() < given.size()) {
                throw ErrorCode.INVALID_CAST.error("Two keys of an object are the same " + target.argument(0));
            }
            return entries;
        };
    }

    /** Returns the type of a list's elements, or of a map's keys or values. */
    static SqlType member(SqlType declared, int index) {
        return declared.isStructured() ? declared.fields().get(index).type() : SqlType.VARIANT;
    }
}
