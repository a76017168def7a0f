package dev.firn.volume.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.FileStamp;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * Verifies ranges of cached files. A short range is read every time; a long one is read again only after its file was
 * written to. The cache key is part of each checksum, so one entry cannot be mistaken for another. Thread-safe.
 */
final class Checksums {
    private static final int SHORT_BYTES = 64 << 10;
    private static final int REMEMBERED = 50_000;

    private record Passed(int key, FileStamp file, ByteRange extent, int checksum) {}

    private final Set<Passed> passed = Collections.synchronizedSet(Collections.newSetFromMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Passed, Boolean> eldest) {
            return size() > REMEMBERED;
        }
    }));

    /** Returns a checksum that the bytes of a range are to be added to. */
    static CRC32C start(String key, ByteRange extent) {
        CRC32C checksum = new CRC32C();
        checksum.update((key + "\n" + extent.offset()).getBytes(UTF_8));
        return checksum;
    }

    /** Returns a checksum's value, which is never 0. That value marks a range that has not been written. */
    static int value(CRC32C checksum) {
        return checksum.getValue() == 0 ? 1 : (int) checksum.getValue();
    }

    /** Returns the checksum of a range that is known to be right. */
    int of(String key, Path file, FileStamp stamp, ByteRange extent) throws IOException {
        int checksum = read(key, file, extent);
        remember(new Passed(key.hashCode(), stamp, extent, checksum));
        return checksum;
    }

    /**
     * Tells whether a range has this checksum. The stamp is taken before reading, so a concurrent write is noticed next
     * time.
     */
    boolean matches(String key, Path file, FileStamp stamp, ByteRange extent, int checksum) throws IOException {
        Passed stretch = new Passed(key.hashCode(), stamp, extent, checksum);
        if (passed.contains(stretch)) {
            return true;
        } else if (extent.end() > stamp.size() || read(key, file, extent) != checksum) {
            return false;
        }
        remember(stretch);
        return true;
    }

    private void remember(Passed stretch) {
        // A small file may be written twice within one tick of the file system's clock.
        if (stretch.file().size() > SHORT_BYTES) {
            passed.add(stretch);
        }
    }

    private static int read(String key, Path path, ByteRange extent) throws IOException {
        CRC32C checksum = start(key, extent);
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(extent.length(), 4L * SHORT_BYTES));
        try (FileChannel file = FileChannel.open(path)) {
            for (long at = extent.offset(); at < extent.end(); at += buffer.limit()) {
                buffer.clear().limit((int) Math.min(buffer.capacity(), extent.end() - at));
                if (file.read(buffer, at) < 0) {
                    throw new EOFException();
                }
                checksum.update(buffer.flip());
            }
        }
        return value(checksum);
    }
}
