package dev.firn.engine.internal.duckdb.variant;

import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.parquet.variant.Variant;

/**
 * Reads Parquet variants, shredded or not, as JSON trees. Members are taken by position, since a search by key loses
 * those of a writer that did not sort them.
 */
public final class VariantDecoder {
    private static final int NANOS_IN_MICRO = 1000;

    private final byte[] metadata;

    public VariantDecoder(byte[] metadata) {
        this.metadata = metadata;
    }

    public Object decode(byte[] value) {
        return tree(new Variant(value, metadata));
    }

    /**
     * Reassembles a shredded value from a group as {@link NestedValues} read it, with binary data as hexadecimal text.
     * Returns nothing for a member that its object lacks.
     */
    Optional<Object> unshred(Object group) {
        if (!(group instanceof Map<?, ?> columns)) {
            return Optional.empty();
        }
        Optional<Object> rest = columns.get(VariantFooters.VALUE) instanceof String hex
                ? Optional.of(decode(HexFormat.of().parseHex(hex)))
                : Optional.empty();
        Object typed = columns.get(VariantFooters.TYPED_VALUE);
        if (typed instanceof Map<?, ?> fields) {
            SortedMap<String, Object> members = Json.newObject();
            if (rest.orElse(Json.NULL) instanceof Map<?, ?> others) {
                others.forEach((key, member) -> members.put((String) key, member));
            }
            fields.forEach((name, field) ->
                    unshred(field).ifPresent(member -> members.put(VariantFooters.key((String) name), member)));
            return Optional.of(members);
        } else if (typed instanceof List<?> elements) {
            return Optional.of(elements.stream()
                    .map(each -> unshred(each).orElse(Json.NULL))
                    .toList());
        }
        return typed == null || typed.equals(Json.NULL) ? rest : Optional.of(typed);
    }

    private static Object tree(Variant variant) {
        return switch (variant.getType()) {
            case OBJECT -> {
                SortedMap<String, Object> members = Json.newObject();
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(i);
                    members.put(field.key, tree(field.value));
                }
                yield members;
            }
            case ARRAY ->
                IntStream.range(0, variant.numArrayElements())
                        .mapToObj(i -> tree(variant.getElementAtIndex(i)))
                        .toList();
            case NULL -> Json.NULL;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> BigDecimal.valueOf(variant.getLong());
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case FLOAT -> (double) variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case STRING -> variant.getString();
            case BINARY -> ValueText.of(ByteBuffers.toByteArray(variant.getBinary()));
            case UUID -> variant.getUUID().toString();
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_TZ, TIMESTAMP_NANOS_NTZ, TIMESTAMP_NANOS_TZ ->
                ValueText.of(temporal(variant));
        };
    }

    private static Object temporal(Variant variant) {
        long count = variant.getLong();
        return switch (variant.getType()) {
            case DATE -> LocalDate.ofEpochDay(count);
            case TIME -> DateTimeUtil.timeFromMicros(count);
            case TIMESTAMP_NTZ -> DateTimeUtil.timestampFromMicros(count);
            case TIMESTAMP_TZ -> DateTimeUtil.timestamptzFromMicros(count);
            case TIMESTAMP_NANOS_NTZ -> DateTimeUtil.timestampFromMicros(Math.floorDiv(count, NANOS_IN_MICRO));
            default -> DateTimeUtil.timestamptzFromMicros(Math.floorDiv(count, NANOS_IN_MICRO));
        };
    }
}
