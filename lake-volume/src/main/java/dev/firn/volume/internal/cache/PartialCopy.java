package dev.firn.volume.internal.cache;

import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.file.ParquetTrailer;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A sparse local copy of a Parquet file, which has the footer and some of the parts before it. Between the last part and
 * the footer, which readers find from the end, lie a checksum for each part and a hash of the file's ETag. A part is there
 * only if it matches its checksum, and every writer writes the same bytes, so any number of processes may fill and read
 * one copy without a lock.
 */
public final class PartialCopy {
    private static final byte[] MAGIC = ParquetTrailer.magic();

    /** A byte range of the file, and its index among all the parts that the file is cut into. */
    public record Part(int number, ByteRange extent) {}

    /** Receives a byte range of a file from its store. */
    public interface Sink {
        void write(String etag, InputStream bytes) throws IOException;
    }

    private final Path path;
    private final String key;
    private final Checksums checksums;
    private final long size;
    private final int tailBytes;

    private PartialCopy(Path path, String key, Checksums checksums, long size, int tailBytes) {
        this.path = path;
        this.key = key;
        this.checksums = checksums;
        this.size = size;
        this.tailBytes = tailBytes;
    }

    /**
     * Starts the copy of a file of this size. The space for checksums is as large as the file's tail, which is ample.
     */
    public static void create(Path path, long size, String etag, byte[] tail) throws IOException {
        try (FileChannel file = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SPARSE)) {
            write(file, ByteBuffer.wrap(MAGIC), 0);
            write(file, bytes(etag.hashCode()), size);
            write(file, ByteBuffer.wrap(tail), size + Integer.BYTES);
        }
    }

    /**
     * Returns the offset from which the copy never changes after {@link #create}. It equals the size of the original
     * file.
     */
    static long unchangingFrom(Path path) throws IOException {
        return Files.size(path) - tailBytes(path) - Integer.BYTES;
    }

    private static int tailBytes(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            return ParquetTrailer.tailBytes(file).orElseThrow(LostCopyException::new);
        }
    }

    static PartialCopy open(Path path, String key, Checksums checksums) throws IOException {
        int tail = tailBytes(path);
        return new PartialCopy(path, key, checksums, Files.size(path) - tail - Integer.BYTES, tail);
    }

    public Path path() {
        return path;
    }

    /** Returns the size of the file that this is a copy of. */
    public long size() {
        return size;
    }

    /** Returns the byte range between the magic number and the footer. */
    public ByteRange data() {
        return new ByteRange(MAGIC.length, size - tailBytes - MAGIC.length);
    }

    /** Returns those of some parts that have not been written, or have been damaged since. */
    public List<Part> missing(List<Part> parts) throws IOException {
        FileStamp stamp = FileStamp.of(path);
        if (stamp.size() != size + Integer.BYTES + tailBytes) {
            throw new LostCopyException();
        }
        IntBuffer recorded =
                ByteBuffer.wrap(read(path, data().end(), tailBytes)).asIntBuffer();
        List<Part> missing = new ArrayList<>();
        for (Part part : parts) {
            int checksum = recorded.get(part.number());
            if (checksum == 0 || !checksums.matches(key, path, stamp, part.extent(), checksum)) {
                missing.add(part);
            }
        }
        return missing;
    }

    /** Returns a sink that writes some adjacent parts. It refuses bytes whose ETag is not that of the footer. */
    public Sink sink(List<Part> parts) {
        return (etag, bytes) -> {
            if (ByteBuffer.wrap(read(path, size, Integer.BYTES)).getInt() != etag.hashCode()) {
                throw new LostCopyException();
            }
            byte[] buffer = new byte[1 << 16];
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                for (Part part : parts) {
                    write(file, part, bytes, buffer);
                }
            }
        };
    }

    private void write(FileChannel file, Part part, InputStream bytes, byte[] buffer) throws IOException {
        ByteRange extent = part.extent();
        CRC32C checksum = Checksums.start(key, extent);
        for (long at = extent.offset(); at < extent.end(); ) {
            int count = bytes.readNBytes(buffer, 0, (int) Math.min(buffer.length, extent.end() - at));
            if (count == 0) {
                throw new IOException("it ends early");
            }
            checksum.update(buffer, 0, count);
            write(file, ByteBuffer.wrap(buffer, 0, count), at);
            at += count;
        }
        write(file, bytes(Checksums.value(checksum)), data().end() + (long) Integer.BYTES * part.number());
    }

    private static ByteBuffer bytes(int value) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(0, value);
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
