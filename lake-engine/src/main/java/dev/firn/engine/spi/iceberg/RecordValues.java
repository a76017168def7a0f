package dev.firn.engine.spi.iceberg;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** Turns the values of Iceberg's generic records into SQL values. */
public final class RecordValues {
    private RecordValues() {}

    /**
     * Returns the type that values for a column are loaded as. INSERT's conversion then checks length and shape, and cuts
     * times to the column's precision.
     */
    public static SqlType loadedType(SqlType column) {
        return switch (column.kind()) {
            case INT32, INTEGER -> SqlType.BIGINT;
            case VARCHAR -> SqlType.VARCHAR;
            case BINARY -> SqlType.BINARY;
            case TIME -> SqlType.TIME;
            case TIMESTAMP_NTZ -> SqlType.TIMESTAMP_NTZ;
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> SqlType.TIMESTAMP_LTZ;
            default -> column.isJson() ? SqlType.VARIANT : column.widened();
        };
    }

    /** The type is a {@link #loadedType}. */
    public static @Nullable Object convert(Object value, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> as(Boolean.class, value, type);
            case INTEGER -> value instanceof Integer small ? Long.valueOf(small) : as(Long.class, value, type);
            case DECIMAL -> decimal(value, type);
            case DOUBLE -> as(Number.class, value, type).doubleValue();
            case VARCHAR -> as(CharSequence.class, value, type).toString();
            case BINARY ->
                value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : as(byte[].class, value, type);
            case UUID -> as(UUID.class, value, type);
            case DATE -> as(LocalDate.class, value, type);
            case TIME -> as(LocalTime.class, value, type).truncatedTo(ChronoUnit.MICROS);
            case TIMESTAMP_NTZ -> as(LocalDateTime.class, value, type).truncatedTo(ChronoUnit.MICROS);
            case TIMESTAMP_LTZ -> as(OffsetDateTime.class, value, type).truncatedTo(ChronoUnit.MICROS);
            case VARIANT ->
                value instanceof CharSequence text
                        ? Json.canonical(text.toString()).orElse(null)
                        : Json.text(tree(value));
            default -> throw mismatch(value, type);
        };
    }

    /** Returns a value from a data file in the type that a query sees. */
    public static @Nullable Object stored(@Nullable Object value, SqlType type) {
        if (value == null) {
            return null;
        } else if (type.isJson()) {
            return ValueConverter.fromTree(tree(value), type, ZoneOffset.UTC);
        } else if (value instanceof LocalDateTime utc && type.kind() == SqlType.Kind.TIMESTAMP_LTZ) {
            // Avro's own timestamps are instants, but lack the attribute by which Iceberg's reader knows one.
            return convert(utc.atOffset(ZoneOffset.UTC), type);
        }
        return convert(value, loadedType(type));
    }

    /** Rebases the dates and timestamps in a value. A record is changed in place. */
    public static @Nullable Object rebased(@Nullable Object value, HybridCalendar calendar) {
        if (value instanceof Record record) {
            for (int i = 0; i < record.size(); i++) {
                record.set(i, rebased(record.get(i), calendar));
            }
        } else if (value instanceof List<?> list) {
            return list.stream().map(element -> rebased(element, calendar)).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, member) -> entries.put(rebased(key, calendar), rebased(member, calendar)));
            return entries;
        }
        return value == null ? null : calendar.rebaseValue(value);
    }

    private static BigDecimal decimal(Object value, SqlType type) {
        BigDecimal number = value instanceof Integer || value instanceof Long
                ? BigDecimal.valueOf(((Number) value).longValue())
                : as(BigDecimal.class, value, type);
        BigDecimal scaled = number.setScale(type.scale(), RoundingMode.HALF_UP);
        if (scaled.precision() > type.precision()) {
            throw ErrorCode.OUT_OF_RANGE.error("The number " + number + " is out of range for " + type);
        }
        return scaled;
    }

    private static Object tree(@Nullable Object value) {
        if (value instanceof Variant variant) {
            return variant(variant.value());
        } else if (value instanceof List<?> list) {
            return list.stream().map(RecordValues::tree).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Object> object = Json.newObject();
            map.forEach((key, member) -> object.put(ValueText.of(key), tree(member)));
            return object;
        } else if (value instanceof Record record) {
            Map<String, Object> object = Json.newObject();
            record.struct().fields().forEach(field -> object.put(field.name(), tree(record.getField(field.name()))));
            return object;
        }
        return value == null ? Json.NULL : scalar(value);
    }

    private static Object scalar(Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue();
        } else if (value instanceof Number number) {
            return new BigDecimal(number.toString());
        } else if (value instanceof ByteBuffer buffer) {
            return ValueText.of(ByteBuffers.toByteArray(buffer));
        }
        return value instanceof Boolean ? value : ValueText.of(value);
    }

    private static Object variant(VariantValue value) {
        return switch (value.type()) {
            case OBJECT -> {
                Map<String, Object> object = Json.newObject();
                value.asObject()
                        .fieldNames()
                        .forEach(name ->
                                object.put(name, variant(value.asObject().get(name))));
                yield object;
            }
            case ARRAY -> {
                List<Object> elements = new ArrayList<>();
                for (int i = 0; i < value.asArray().numElements(); i++) {
                    elements.add(variant(value.asArray().get(i)));
                }
                yield elements;
            }
            case DATE ->
                scalar(DateTimeUtil.dateFromDays((Integer) value.asPrimitive().get()));
            case TIME -> scalar(DateTimeUtil.timeFromMicros(count(value)));
            case TIMESTAMPNTZ -> scalar(DateTimeUtil.timestampFromMicros(count(value)));
            case TIMESTAMPTZ -> scalar(DateTimeUtil.timestamptzFromMicros(count(value)));
            case TIMESTAMPNTZ_NANOS -> scalar(DateTimeUtil.timestampFromNanos(count(value)));
            case TIMESTAMPTZ_NANOS -> scalar(DateTimeUtil.timestamptzFromNanos(count(value)));
            default -> tree(value.asPrimitive().get());
        };
    }

    private static long count(VariantValue value) {
        return (Long) value.asPrimitive().get();
    }

    private static <T> T as(Class<T> expected, Object value, SqlType type) {
        if (!expected.isInstance(value)) {
            throw mismatch(value, type);
        }
        return expected.cast(value);
    }

    private static FirnException mismatch(Object value, SqlType type) {
        return ErrorCode.TYPE_MISMATCH.error("A " + value.getClass().getSimpleName() + " is not a value of " + type);
    }
}
