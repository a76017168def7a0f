package dev.firn.engine.internal.duckdb.variant;

import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Writes a JSON tree in Parquet's variant encoding. The encoders of Parquet and Iceberg choose a decimal's width by its
 * precision alone, which makes 0.0000000001 a value that the format does not allow.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated whole, by buffer().
public final class VariantEncoder {
    private static final int SORTED_VERSION_1 = 0x11;
    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;
    private static final int LONGEST_SHORT_STRING = 63;
    private static final int MOST_IN_SMALL_CONTAINER = 255;

    // The headers of primitive values. Wider integers and decimals follow the narrowest, in steps of NEXT_TYPE.
    private static final int NEXT_TYPE = 1 << 2;
    private static final int NULL = 0;
    private static final int TRUE = NEXT_TYPE;
    private static final int FALSE = 2 * NEXT_TYPE;
    private static final int INT8 = 3 * NEXT_TYPE;
    private static final int DOUBLE = 7 * NEXT_TYPE;
    private static final int DECIMAL4 = 8 * NEXT_TYPE;
    private static final int STRING = 16 * NEXT_TYPE;

    private final Object tree;
    private final NavigableMap<String, Integer> ids = new TreeMap<>(Json.KEY_ORDER);

    public VariantEncoder(Object tree) {
        this.tree = tree;
        collectKeys(tree);
        int id = 0;
        for (Map.Entry<String, Integer> entry : ids.entrySet()) {
            entry.setValue(id++);
        }
    }

    private void collectKeys(Object value) {
        if (value instanceof Map<?, ?> members) {
            members.forEach((key, member) -> {
                ids.put((String) key, 0);
                collectKeys(member);
            });
        } else if (value instanceof List<?> elements) {
            elements.forEach(this::collectKeys);
        }
    }

    /** Returns the dictionary of keys. */
    public byte[] metadata() {
        List<byte[]> keys = ids.keySet().stream()
                .map(key -> key.getBytes(StandardCharsets.UTF_8))
                .toList();
        int width = width(Math.max(length(keys), keys.size()));
        ByteBuffer out = buffer(SORTED_VERSION_1 | ((width - 1) << 6), (keys.size() + 2) * width + length(keys));
        return withOffsets(put(out, keys.size(), width), keys, width);
    }

    public byte[] value() {
        return value(tree);
    }

    private byte[] value(Object value) {
        if (value instanceof Map<?, ?> members) {
            return container(OBJECT, members.keySet().stream().map(ids::get).toList(), members.values());
        } else if (value instanceof List<?> elements) {
            return container(ARRAY, List.of(), elements);
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            ByteBuffer out = bytes.length <= LONGEST_SHORT_STRING
                    ? buffer((bytes.length << 2) | SHORT_STRING, bytes.length)
                    : buffer(STRING, Integer.BYTES + bytes.length).putInt(bytes.length);
            return out.put(bytes).array();
        } else if (value instanceof BigDecimal number) {
            return exact(number);
        } else if (value instanceof Double number) {
            return buffer(DOUBLE, Double.BYTES).putDouble(number).array();
        }
        return buffer(value instanceof Boolean flag ? (flag ? TRUE : FALSE) : NULL, 0)
                .array();
    }

    private byte[] container(int type, List<Integer> keys, Collection<?> members) {
        List<byte[]> values = members.stream().map(this::value).toList();
        int large = values.size() > MOST_IN_SMALL_CONTAINER ? 1 : 0;
        int countWidth = large == 1 ? Integer.BYTES : 1;
        int idWidth = width(ids.size());
        int offsetWidth = width(length(values));
        int header = (offsetWidth - 1) | (type == OBJECT ? ((idWidth - 1) << 2) | (large << 4) : large << 2);
        ByteBuffer out = buffer(
                (header << 2) | type,
                countWidth + keys.size() * idWidth + (values.size() + 1) * offsetWidth + length(values));
        put(out, values.size(), countWidth);
        keys.forEach(id -> put(out, id, idWidth));
        return withOffsets(out, values, offsetWidth);
    }

    private static byte[] exact(BigDecimal number) {
        BigInteger unscaled = number.unscaledValue();
        if (number.scale() == 0 && unscaled.bitLength() < Long.SIZE) {
            int step = Integer.SIZE - Integer.numberOfLeadingZeros(unscaled.bitLength() / Byte.SIZE);
            return put(buffer(INT8 + step * NEXT_TYPE, 1 << step), unscaled.longValue(), 1 << step)
                    .array();
        }
        int digits = Math.max(number.precision(), number.scale());
        int step = digits <= 9 ? 0 : digits <= 18 ? 1 : 2;
        int width = Integer.BYTES << step;
        ByteBuffer out = buffer(DECIMAL4 + step * NEXT_TYPE, 1 + width).put((byte) number.scale());
        put(out, unscaled.longValue(), Math.min(width, Long.BYTES));
        return put(out, unscaled.shiftRight(Long.SIZE).longValue(), out.remaining())
                .array();
    }

    private static byte[] withOffsets(ByteBuffer out, List<byte[]> parts, int width) {
        int offset = 0;
        put(out, offset, width);
        for (byte[] part : parts) {
            offset += part.length;
            put(out, offset, width);
        }
        parts.forEach(out::put);
        return out.array();
    }

    private static ByteBuffer buffer(int header, int following) {
        return ByteBuffer.allocate(1 + following).order(ByteOrder.LITTLE_ENDIAN).put((byte) header);
    }

    private static ByteBuffer put(ByteBuffer out, long number, int width) {
        for (int i = 0; i < width; i++) {
            out.put((byte) (number >> (Byte.SIZE * i)));
        }
        return out;
    }

    private static int length(List<byte[]> parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        return length;
    }

    private static int width(int largest) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(largest | 1) + Byte.SIZE - 1) / Byte.SIZE;
    }
}
