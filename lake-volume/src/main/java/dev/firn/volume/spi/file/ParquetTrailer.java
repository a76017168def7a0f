package dev.firn.volume.spi.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * The last eight bytes of a Parquet file: the length of its footer, then the magic number. The footer and this trailer
 * together are the file's <i>tail</i>.
 */
public final class ParquetTrailer {
    public static final int BYTES = 8;

    private ParquetTrailer() {}

    /** Returns the four bytes with which a Parquet file starts and ends. */
    public static byte[] magic() {
        return "PAR1".getBytes(StandardCharsets.US_ASCII);
    }

    /** Returns the trailer that follows a footer of this length. */
    public static byte[] after(int footerBytes) {
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footerBytes)
                .put(magic())
                .array();
    }

    /** Returns the length of a file's tail, given some of its last bytes, or nothing if they end in no trailer. */
    public static OptionalInt tailBytes(byte[] last) {
        int end = last.length;
        if (end < BYTES || !Arrays.equals(last, end - Integer.BYTES, end, magic(), 0, Integer.BYTES)) {
            return OptionalInt.empty();
        }
        int tail = ByteBuffer.wrap(last).order(ByteOrder.LITTLE_ENDIAN).getInt(end - BYTES) + BYTES;
        return tail > BYTES ? OptionalInt.of(tail) : OptionalInt.empty();
    }

    /** Returns the length of a local file's tail, or nothing if it has no trailer or is shorter than its trailer says. */
    public static OptionalInt tailBytes(RandomAccessFile file) throws IOException {
        long size = file.length();
        byte[] last = new byte[(int) Math.min(size, BYTES)];
        file.seek(size - last.length);
        file.readFully(last);
        return tailBytes(last).stream().filter(tail -> tail <= size).findFirst();
    }
}
