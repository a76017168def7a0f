package dev.firn.engine.internal.pages;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Objects;

/**
 * Holds one page at a time, in buffers that it reuses. It undoes Snappy only as far as the page is read, which a library
 * cannot, and which halves the cost of getting one value. A damaged page gives an {@link IndexOutOfBoundsException}.
 */
final class PageBytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The room after a page's end, into which whole longs are read and copied. */
    private static final int SLACK = 16;

    /** How many bytes are decompressed beyond those that are asked for, so that a pass does not stop at each value. */
    private static final int AHEAD = 256;

    private byte[] stored = new byte[0];
    private byte[] plain = new byte[0];
    private int storedSize;
    private int size;
    private int consumed;
    private int produced;

    void load(FileChannel file, Chunk.Page page, boolean compressed) throws IOException {
        size = page.size();
        plain = withRoom(plain, size);
        if (compressed) {
            storedSize = page.storedSize();
            stored = withRoom(stored, storedSize);
            read(file, page.offset(), stored, storedSize);
            produced = 0;
            // The stream starts with the page's size, seven bits to a byte.
            consumed = 1;
            while (stored[consumed - 1] < 0) {
                consumed++;
            }
        } else {
            read(file, page.offset(), plain, size);
            produced = size;
        }
    }

    private static byte[] withRoom(byte[] buffer, int length) {
        return buffer.length >= length + SLACK ? buffer : new byte[length + length / 8 + SLACK];
    }

    /** Returns the page's bytes, which are right up to this offset. A long can be read at any offset before it. */
    byte[] upTo(int end) {
        if (end > produced) {
            decompress(Math.min(size, Objects.checkIndex(end, size + 1) + AHEAD));
        }
        return plain;
    }

    /** Each element is a tag, and then either bytes or how far back earlier bytes are to be copied from. */
    private void decompress(int end) {
        byte[] in = stored;
        byte[] out = plain;
        int from = consumed;
        int to = produced;
        while (to < end) {
            long word = longAt(in, from);
            int kind = (int) word & 3;
            int length = (((int) word & 0xff) >>> 2) + 1;
            if (kind == 0) {
                from++;
                if (length > 60) {
                    from += length - 60;
                    length = (int) ((word >>> 8) & ((1L << (8 * (length - 60))) - 1)) + 1;
                }
                if (length > 0 && length <= Long.BYTES) {
                    LONGS.set(out, to, longAt(in, from));
                } else {
                    System.arraycopy(in, from, out, to, length);
                }
                from += length;
            } else {
                int back = (int) (word >>> 8);
                if (kind == 1) {
                    back = (back & 0xff) | ((int) word & 0xe0) << 3;
                    length = ((length - 1) & 7) + 4;
                } else if (kind == 2) {
                    back &= 0xffff;
                }
                from += kind == 3 ? 5 : kind + 1;
                repeat(out, to, back, length);
            }
            to += length;
        }
        Objects.checkIndex(from, storedSize + 1);
        Objects.checkIndex(to, size + 1);
        consumed = from;
        produced = to;
    }

    private static void repeat(byte[] out, int to, int back, int length) {
        int source = Objects.checkIndex(to - back, to);
        if (back >= Long.BYTES || back >= length) {
            int done = 0;
            do {
                LONGS.set(out, to + done, longAt(out, source + done));
                done += Long.BYTES;
            } while (done < length);
        } else {
            for (int i = 0; i < length; i++) {
                out[to + i] = out[source + i];
            }
        }
    }

    int intAt(int offset) {
        return intAt(upTo(offset + Integer.BYTES), offset);
    }

    byte byteAt(int offset) {
        return upTo(offset + 1)[offset];
    }

    static void read(FileChannel file, long offset, byte[] into, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, offset + buffer.position()) < 0) {
                throw new EOFException();
            }
        }
    }

    static int intAt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    static long longAt(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }
}
