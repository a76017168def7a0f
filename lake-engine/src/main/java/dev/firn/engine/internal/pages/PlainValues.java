package dev.firn.engine.internal.pages;

import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Locates the values of a page or dictionary in the encoding PLAIN. A boolean is shown as one byte. */
final class PlainValues {
    private static final byte[] BOOLEANS = {0, 1};

    private final PageBytes page;
    private final int start;
    private final Type type;
    private final int width;

    /** Where the lengths of the first byte arrays are, as far as they have been walked. */
    private int[] starts;

    private int walked;

    /** The value that was last located is in these bytes, at this offset and of this length. */
    final byte[] bytes;

    int offset;
    int length;

    PlainValues(SchemaElement column, PageBytes page, int start) {
        this.page = page;
        this.start = start;
        this.type = column.getType();
        this.width = switch (type) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> column.getType_length();
            case BOOLEAN, BYTE_ARRAY, INT96 -> 0;
        };
        this.bytes = type == Type.BOOLEAN ? BOOLEANS : page.upTo(0);
        this.starts = new int[] {start};
    }

    void locate(int index) {
        if (width > 0) {
            offset = start + index * width;
            length = width;
        } else if (type == Type.BOOLEAN) {
            offset = (page.byteAt(start + index / 8) >> (index % 8)) & 1;
            length = 1;
            return;
        } else {
            walkTo(index);
            offset = starts[index] + Integer.BYTES;
            length = page.intAt(starts[index]);
        }
        page.upTo(offset + length);
    }

    private void walkTo(int index) {
        if (index >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * Objects.checkIndex(index, bytes.length));
        }
        for (; walked < index; walked++) {
            starts[walked + 1] = starts[walked] + Integer.BYTES + page.intAt(starts[walked]);
        }
    }

    /** Returns the value as a signed number. One that a long cannot hold becomes the nearest that it can. */
    long number() {
        return number(type, bytes, offset, length);
    }

    static long number(Type type, byte[] bytes, int offset, int length) {
        if (type == Type.INT64) {
            return PageBytes.longAt(bytes, offset);
        } else if (type == Type.INT32) {
            return PageBytes.intAt(bytes, offset);
        }
        long value = bytes[offset];
        for (int i = 1; i < length; i++) {
            if (value != (value << 8) >> 8) {
                return value < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            }
            value = (value << 8) | (bytes[offset + i] & 0xff);
        }
        return value;
    }
}
