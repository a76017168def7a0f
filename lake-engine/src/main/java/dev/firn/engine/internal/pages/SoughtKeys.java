package dev.firn.engine.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

/**
 * Values to look for in one column. Within a chunk, each value has a <em>rank</em>: a long that never orders two values
 * the wrong way round, though it may be the same for both. A number's rank is its unscaled value, and a text's is its
 * eight bytes after those that the chunk's bounds have in common.
 */
public final class SoughtKeys {
    private static final org.apache.parquet.format.Type TEXT = org.apache.parquet.format.Type.BYTE_ARRAY;

    private final NestedField field;
    private final boolean includesNull;
    private final long[] numbers;
    private final NavigableSet<byte[]> texts = new TreeSet<>(Arrays::compareUnsigned);

    /** Takes values of the field's type, in the form that Iceberg's filters hold. */
    public SoughtKeys(NestedField field, List<Object> values, boolean includesNull) {
        this.field = field;
        this.includesNull = includesNull;
        this.numbers = values.stream()
                .filter(Number.class::isInstance)
                .mapToLong(value -> rank((Number) value))
                .sorted()
                .toArray();
        values.stream()
                .filter(CharSequence.class::isInstance)
                .map(value -> value.toString().getBytes(UTF_8))
                .forEach(texts::add);
    }

    public NestedField field() {
        return field;
    }

    public int count() {
        return numbers.length + texts.size();
    }

    /** Tells whether a chunk's NULLs are sought, and it may have some. */
    boolean seeksNullIn(Chunk chunk) {
        return includesNull && (!chunk.statistics.isSetNull_count() || chunk.statistics.getNull_count() > 0);
    }

    /** Tells whether a column stores the field's values in the unit and scale that the keys have. */
    boolean compareWith(SchemaElement column) {
        Type type = field.type();
        ConvertedType label = column.getConverted_type();
        return switch (type.typeId()) {
            case INTEGER, LONG -> label == ConvertedType.INT_32 || label == ConvertedType.INT_64;
            case DECIMAL -> label == ConvertedType.DECIMAL && column.getScale() == ((Types.DecimalType) type).scale();
            case DATE -> label == ConvertedType.DATE;
            case TIMESTAMP -> label == ConvertedType.TIMESTAMP_MICROS;
            case STRING -> label == ConvertedType.UTF8;
            default -> false;
        };
    }

    /** Returns the ranks of the keys within a chunk's bounds, in order; nothing if it has values but no bounds. */
    Optional<long[]> ranksIn(Chunk chunk) {
        Statistics bounds = chunk.statistics;
        if (!bounds.isSetMin_value() || !bounds.isSetMax_value()) {
            return bounds.getNull_count() == chunk.rows ? Optional.of(new long[0]) : Optional.empty();
        }
        byte[] min = bounds.getMin_value();
        byte[] max = bounds.getMax_value();
        if (chunk.column.getType() != TEXT) {
            long least = PlainValues.number(chunk.column.getType(), min, 0, min.length);
            long greatest = PlainValues.number(chunk.column.getType(), max, 0, max.length);
            int end = greatest == Long.MAX_VALUE ? numbers.length : firstFrom(numbers, greatest + 1);
            return Optional.of(Arrays.copyOfRange(numbers, firstFrom(numbers, least), end));
        }
        int shared = sharedPrefix(chunk);
        return Optional.of(texts.subSet(min, true, max, true).stream()
                .mapToLong(text -> rank(text, shared, text.length))
                .toArray());
    }

    /** Returns how many bytes all texts of a chunk start with, or -1 for a chunk of numbers. */
    static int sharedPrefix(Chunk chunk) {
        Statistics bounds = chunk.statistics;
        if (chunk.column.getType() != TEXT) {
            return -1;
        } else if (!bounds.isSetMin_value() || !bounds.isSetMax_value()) {
            return 0;
        }
        int different = Arrays.mismatch(bounds.getMin_value(), bounds.getMax_value());
        return different < 0 ? bounds.getMin_value().length : different;
    }

    static long rank(PlainValues value, int sharedPrefix) {
        return sharedPrefix < 0
                ? value.number()
                : rank(value.bytes, value.offset + sharedPrefix, value.offset + value.length);
    }

    private static long rank(byte[] text, int from, int to) {
        long rank = 0;
        for (int i = from; i < from + Long.BYTES; i++) {
            rank = (rank << 8) | (i < to ? text[i] & 0xff : 0);
        }
        return rank ^ Long.MIN_VALUE;
    }

    private static long rank(Number number) {
        if (!(number instanceof BigDecimal decimal)) {
            return number.longValue();
        }
        byte[] unscaled = decimal.unscaledValue().toByteArray();
        return PlainValues.number(org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY, unscaled, 0, unscaled.length);
    }

    /** Returns the index of the first of some sorted ranks that is at least this one, or their number. */
    static int firstFrom(long[] ranks, long least) {
        int index = Arrays.binarySearch(ranks, least);
        while (index > 0 && ranks[index - 1] == least) {
            index--;
        }
        return index < 0 ? -index - 1 : index;
    }
}
