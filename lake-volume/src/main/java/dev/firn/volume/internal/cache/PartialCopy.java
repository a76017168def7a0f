package dev.firn.volume.internal.cache;

import dev.firn.volume.internal.Extent;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A sparse local copy of a Parquet file, which has the footer and some of the parts before it. Between the last part and
 * the footer, which readers find from the end, lies a flag for each part. A flag is set only once its part is whole and
 * on disk, and every writer writes the same bytes, so any number of processes may fill and read one copy without a lock.
 */
public final class PartialCopy {
    /** The footer's length, and the magic number. */
    public static final int TRAILER_BYTES = 8;

    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

    private final Path path;
    private final long dataBytes;
    private final int flags;

    private PartialCopy(Path path, long dataBytes, int flags) {
        this.path = path;
        this.dataBytes = dataBytes;
        this.flags = flags;
    }

    /** Returns the length of footer and trailer, given some last bytes of a file; nothing if it is not Parquet. */
    public static OptionalInt tailBytes(byte[] last) {
        int end = last.length;
        if (end < TRAILER_BYTES || !Arrays.equals(last, end - MAGIC.length, end, MAGIC, 0, MAGIC.length)) {
            return OptionalInt.empty();
        }
        int tail = ByteBuffer.wrap(last).order(ByteOrder.LITTLE_ENDIAN).getInt(end - TRAILER_BYTES) + TRAILER_BYTES;
        return tail > TRAILER_BYTES ? OptionalInt.of(tail) : OptionalInt.empty();
    }

    /** Starts the copy of a file of this size. It has as many flags as the tail has bytes, which is ample. */
    public static void create(Path path, long size, byte[] tail) throws IOException {
        try (FileChannel file = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SPARSE)) {
            write(file, ByteBuffer.wrap(MAGIC), 0);
            write(file, ByteBuffer.wrap(tail), size);
        }
    }

    public static PartialCopy open(Path path) throws IOException {
        long size = Files.size(path);
        int tail = tailBytes(read(path, size - TRAILER_BYTES, TRAILER_BYTES))
                .orElseThrow(() -> new IOException("its copy in the cache is damaged"));
        return new PartialCopy(path, size - 2L * tail, tail);
    }

    public Path path() {
        return path;
    }

    /** Returns the stretch between the magic number and the footer. */
    public Extent data() {
        return new Extent(MAGIC.length, dataBytes - MAGIC.length);
    }

    /** Returns the numbers of the parts that are there. */
    public BitSet present() throws IOException {
        byte[] set = read(path, dataBytes, flags);
        BitSet present = new BitSet();
        IntStream.range(0, flags).filter(part -> set[part] != 0).forEach(present::set);
        return present;
    }

    /** Writes a stretch, of which the stream holds all bytes. */
    public void write(Extent extent, InputStream bytes) throws IOException {
        byte[] buffer = new byte[1 << 16];
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            for (long at = extent.offset(); at < extent.end(); ) {
                int count = bytes.readNBytes(buffer, 0, (int) Math.min(buffer.length, extent.end() - at));
                if (count == 0) {
                    throw new IOException("it ends early");
                }
                write(file, ByteBuffer.wrap(buffer, 0, count), at);
                at += count;
            }
        }
    }

    /** Records that these parts have been written whole. */
    public void mark(BitSet parts) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.force(false);
            for (int part : parts.stream().filter(each -> each < flags).toArray()) {
                write(file, ByteBuffer.wrap(new byte[] {1}), dataBytes + part);
            }
        }
    }

    private static void write(FileChannel file, ByteBuffer bytes, long offset) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes, offset + bytes.position());
        }
    }

    private static byte[] read(Path path, long offset, int count) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            byte[] bytes = new byte[count];
            file.seek(offset);
            file.readFully(bytes);
            return bytes;
        }
    }
}
