package dev.firn.api;

import dev.firn.api.spi.beans.ExactNumbers;
import dev.firn.api.spi.beans.JavaType;
import dev.firn.api.spi.beans.TextTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Date;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Converts the scalar values of a {@link Row} to one Java type, and refuses those that would lose something.
 *
 * @param sources the classes of the values that it takes
 */
record ScalarReader(JavaType target, List<Class<?>> sources, UnaryOperator<Object> conversion) {
    private static final int LONGEST_SHOWN = 100;
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    /** Reads both ISO 8601 and the text that results show. */
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ][XXX][XX]")
            .toFormatter(Locale.ROOT);

    private static final Map<Class<?>, ScalarReader> READERS = new HashMap<>();

    static {
        add(Boolean.class, Boolean.class, value -> value);
        add(Long.class, Number.class, value -> value instanceof Long ? value : (Object) ExactNumbers.toLong(value));
        add(Integer.class, Number.class, value ->
                (int) ExactNumbers.toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
        add(Short.class, Number.class, value -> (short) ExactNumbers.toLong(value, Short.MIN_VALUE, Short.MAX_VALUE));
        add(Byte.class, Number.class, value -> (byte) ExactNumbers.toLong(value, Byte.MIN_VALUE, Byte.MAX_VALUE));
        add(
                Double.class,
                Number.class,
                value -> value instanceof Double ? value : (Object) ExactNumbers.toDouble(value));
        add(Float.class, Number.class, ExactNumbers::toFloat);
        add(BigDecimal.class, Number.class, ExactNumbers::toDecimal);
        add(
                BigInteger.class,
                Number.class,
                value -> ExactNumbers.toDecimal(value).toBigIntegerExact());
        add(Number.class, Number.class, value -> value);
        add(byte[].class, byte[].class, value -> value);
        add(ByteBuffer.class, byte[].class, ByteBuffer::wrap);
        add(LocalDate.class, LocalDate.class, value -> value);
        add(java.sql.Date.class, LocalDate.class, java.sql.Date::valueOf);
        add(LocalTime.class, LocalTime.class, value -> value);
        add(LocalDateTime.class, LocalDateTime.class, value -> value);
        add(OffsetDateTime.class, OffsetDateTime.class, value -> value);
        add(ZonedDateTime.class, OffsetDateTime.class, OffsetDateTime::toZonedDateTime);
        List<Class<?>> timestamps = List.of(OffsetDateTime.class, LocalDateTime.class);
        add(Instant.class, timestamps, ScalarReader::instant);
        add(Date.class, timestamps, value -> Date.from(instant(value)));
        add(
                Timestamp.class,
                timestamps,
                value ->
                        value instanceof LocalDateTime wall ? Timestamp.valueOf(wall) : Timestamp.from(instant(value)));
        List<Class<?>> texts = List.of(String.class, UUID.class);
        add(String.class, texts, Object::toString);
        add(CharSequence.class, texts, Object::toString);
        add(UUID.class, texts, value -> value instanceof String text ? parse(text, UUID.class) : value);
    }

    private static <S> void add(Class<?> target, Class<S> source, Function<S, Object> conversion) {
        add(target, List.of(source), value -> conversion.apply(source.cast(value)));
    }

    private static void add(Class<?> target, List<Class<?>> sources, UnaryOperator<Object> conversion) {
        READERS.put(target, new ScalarReader(JavaType.of(target), sources, conversion));
    }

    /** Returns nothing if the type is not a scalar one. */
    static Optional<ScalarReader> to(JavaType target) {
        ScalarReader known = READERS.get(target.boxed());
        return known != null
                ? Optional.of(new ScalarReader(target, known.sources, known.conversion))
                : TextTypes.parser(target.boxed())
                        .map(parser ->
                                new ScalarReader(target, List.of(String.class), text -> parser.apply((String) text)));
    }

    boolean takes(Class<?> source) {
        return sources.stream().anyMatch(taken -> taken.isAssignableFrom(source));
    }

    /** Converts a value whose class it {@linkplain #takes takes}. */
    Object read(Object value) {
        try {
            return conversion.apply(value);
        } catch (ArithmeticException e) {
            throw ErrorCode.OUT_OF_RANGE.error("The number " + value + " does not fit the type " + target);
        } catch (RuntimeException e) {
            throw invalid(value, target);
        }
    }

    /** Converts a boolean, number or string of a JSON document. A string may spell a value that JSON has no type for. */
    Object readJson(Object leaf) {
        Object value = leaf;
        if (leaf instanceof String text && !takes(String.class)) {
            try {
                value = parse(text, sources.get(0));
            } catch (RuntimeException e) {
                throw invalid(text, target);
            }
        }
        if (!takes(value.getClass())) {
            throw invalid(leaf, target);
        }
        return read(value);
    }

    private static Object parse(String text, Class<?> type) {
        if (type == Number.class) {
            return new BigDecimal(text);
        } else if (type == Boolean.class && (text.equals("true") || text.equals("false"))) {
            return Boolean.valueOf(text);
        } else if (type == byte[].class) {
            return HexFormat.of().parseHex(text);
        } else if (type == UUID.class && UUID_TEXT.matcher(text).matches()) {
            return UUID.fromString(text);
        } else if (type == LocalDate.class) {
            return LocalDate.parse(text);
        }
        return type == LocalTime.class
                ? LocalTime.parse(text)
                : TIMESTAMP.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
    }

    /** A TIMESTAMP_NTZ is taken for the wall clock in UTC, which is how an instant is written to one. */
    private static Instant instant(Object timestamp) {
        return timestamp instanceof OffsetDateTime instant
                ? instant.toInstant()
                : ((LocalDateTime) timestamp).toInstant(ZoneOffset.UTC);
    }

    /** Returns the error for a value, or a part of a document, that is not of a type. */
    static FirnException invalid(Object value, JavaType target) {
        String text = value.toString();
        String shown = value instanceof List
                ? "An array"
                : value instanceof Map
                        ? "An object"
                        : "The value '"
                                + (text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text)
                                + "'";
        return ErrorCode.INVALID_CAST.error(shown + " cannot be read as " + target);
    }
}
