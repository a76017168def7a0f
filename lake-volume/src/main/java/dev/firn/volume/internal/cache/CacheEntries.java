package dev.firn.volume.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The folder of cached files, which processes share. An entry is two files: the copy, and a record of its length and
 * checksum, whose modification time is the entry's last use. A copy that does not match its record counts as missing,
 * so nothing needs to be locked or synced.
 */
final class CacheEntries {
    private static final String COPY = ".cached";
    private static final String CHECKSUM = ".checksum";
    private static final int CHECKSUM_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private record Use(String name, long size, FileTime time) {
        Use with(Use other) {
            return new Use(name, size + other.size, time.compareTo(other.time) > 0 ? time : other.time);
        }
    }

    /** The record of a copy: a checksum, and the range that it covers, which reaches to the copy's end. */
    private record Recorded(ByteRange extent, int checksum) {}

    private final Path folder;
    private final long capacity;
    private final Checksums checksums;

    /** The bytes that may still be added before the folder is measured again. Other processes add to it too. */
    private long allowance;

    CacheEntries(Path folder, long capacity, Checksums checksums) {
        this.folder = folder;
        this.capacity = capacity;
        this.checksums = checksums;
    }

    /** Links a key's copy to a new path, and tells whether an undamaged copy exists. */
    boolean link(String key, Path link) {
        String name = name(key);
        try {
            Optional<Recorded> recorded = recorded(name);
            if (recorded.isPresent()) {
                share(folder.resolve(name + COPY), link);
                FileStamp stamp = FileStamp.of(link);
                ByteRange extent = recorded.get().extent();
                if (stamp.size() == extent.end()
                        && checksums.matches(
                                key, link, stamp, extent, recorded.get().checksum())) {
                    touch(name);
                    return true;
                }
            }
        } catch (IOException e) {
            // What cannot be read is fetched again.
        }
        Folders.discard(link);
        return false;
    }

    /** Returns the length that a key's content had when it was stored. */
    Optional<Long> size(String key) {
        String name = name(key);
        return recorded(name)
                .map(recorded -> recorded.extent().end())
                .filter(size -> size == folder.resolve(name + COPY).toFile().length());
    }

    /** Moves a file into the cache, unless it is too large. The checksum covers the file from an offset to its end. */
    void put(String key, Path file, long checkedFrom) throws IOException {
        FileStamp stamp = FileStamp.of(file);
        remove(key);
        if (stamp.size() > capacity) {
            return;
        }
        ByteRange extent = new ByteRange(checkedFrom, stamp.size() - checkedFrom);
        ByteBuffer recorded = ByteBuffer.allocate(CHECKSUM_BYTES)
                .putLong(extent.offset())
                .putLong(extent.length())
                .putInt(checksums.of(key, file, stamp, extent));
        String name = name(key);
        Files.move(file, Folders.createForOwner(folder).resolve(name + COPY), StandardCopyOption.ATOMIC_MOVE);
        Files.write(folder.resolve(name + CHECKSUM), recorded.array());
        touch(name);
        added(stamp.size());
    }

    void remove(String key) {
        discard(name(key));
    }

    /** Evicts all entries, and tells whether there were any. */
    boolean clear() {
        try {
            List<Use> all = measure();
            all.forEach(entry -> discard(entry.name()));
            return !all.isEmpty();
        } catch (IOException e) {
            return false;
        }
    }

    static void share(Path file, Path link) throws IOException {
        try {
            Files.createLink(link, file);
        } catch (UnsupportedOperationException | FileSystemException noHardLinks) {
            Files.copy(file, link);
        }
    }

    private Optional<Recorded> recorded(String name) {
        try (InputStream in = Files.newInputStream(folder.resolve(name + CHECKSUM))) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(CHECKSUM_BYTES + 1));
            return bytes.remaining() == CHECKSUM_BYTES && bytes.getLong(0) >= 0 && bytes.getLong(Long.BYTES) >= 0
                    ? Optional.of(new Recorded(new ByteRange(bytes.getLong(), bytes.getLong()), bytes.getInt()))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private synchronized void added(long size) throws IOException {
        allowance -= size;
        if (allowance >= 0) {
            return;
        }
        List<Use> all = measure();
        long total = all.stream().mapToLong(Use::size).sum();
        // Half of what the disk could give is left for the files in use, for scratch space, and for others.
        long bound = Math.min(capacity, (total + Folders.freeBytes(folder)) / 2);
        long slack = bound / 16;
        // Evicting a little more than needed saves measuring again at the next file.
        long goal = total > bound ? bound - slack : bound;
        // The newest entry stays, as it is about to be read.
        for (Use entry : all.subList(0, Math.max(all.size() - 1, 0))) {
            if (total > goal) {
                discard(entry.name());
                total -= entry.size();
            }
        }
        allowance = Math.min(slack, bound - total);
    }

    /** Returns the entries, least recently used first, including those that have lost one of their two files. */
    private List<Use> measure() throws IOException {
        Map<String, Use> all = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*{" + COPY + "," + CHECKSUM + "}")) {
            for (Path file : files) {
                String full = String.valueOf(file.getFileName());
                String name = full.substring(0, full.lastIndexOf('.'));
                try {
                    FileStamp stamp = FileStamp.of(file);
                    all.merge(name, new Use(name, full.endsWith(COPY) ? stamp.size() : 0, stamp.modified()), Use::with);
                } catch (NoSuchFileException e) {
                    // Another process has just evicted it.
                }
            }
        }
        return all.values().stream().sorted(Comparator.comparing(Use::time)).toList();
    }

    private void discard(String name) {
        Folders.discard(folder.resolve(name + CHECKSUM));
        Folders.discard(folder.resolve(name + COPY));
    }

    private void touch(String name) throws IOException {
        Files.setLastModifiedTime(folder.resolve(name + CHECKSUM), FileTime.from(Instant.now()));
    }

    private static String name(String key) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
