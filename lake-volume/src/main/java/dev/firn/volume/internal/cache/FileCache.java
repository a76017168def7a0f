package dev.firn.volume.internal.cache;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Local copies of remote files, of which the least recently used go when the total passes a bound.
 *
 * <p>A reader never uses an entry itself, only a hard link to it in this process's private folder. So any process may
 * evict any entry at any time, without a lock, and a scan larger than the cache keeps its files until it ends. Entries
 * are synced and then renamed into place, so none is ever partial.
 */
public final class FileCache implements AutoCloseable {
    /** Writes a file's content to a path at which there is nothing yet. */
    public interface Loader {
        /** Writes the whole content, or throws. */
        void load(Path file) throws IOException;
    }

    private record Entry(Path path, long size, FileTime used) {}

    private final Path folder;
    private final Path entries;
    private final long capacity;
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private @Nullable PrivateFolder own;

    /** What may still be added before the folder, to which other processes add too, is measured again. */
    private long allowance;

    /** Makes nothing on disk until it is used. */
    public FileCache(Path folder, long capacity) {
        this.folder = folder.toAbsolutePath();
        this.entries = this.folder.resolve("files");
        this.capacity = capacity;
    }

    /** Returns an unused path on the cache's disk. Whatever is left there goes when the cache is closed. */
    public synchronized Path newPath() throws IOException {
        if (own == null) {
            createForOwner(entries);
            own = PrivateFolder.in(createForOwner(folder.resolve("in-use")));
        }
        return own.path().resolve(UUID.randomUUID().toString());
    }

    /** Puts a key's content at a path in or below {@link #newPath}, loading it if the cache lacks it. */
    public void link(String key, Path link, Loader loader) throws IOException {
        try {
            share(entry(key), link);
            touch(link);
            hits.increment();
        } catch (NoSuchFileException missing) {
            misses.increment();
            loader.load(link);
            Path copy = newPath();
            share(link, copy);
            keep(key, copy);
        }
    }

    /** Returns the running counts of this process's hits and misses. */
    public Map<String, LongAdder> lookups() {
        return Map.of("hit", hits, "miss", misses);
    }

    /** Returns the size of a key's content, if the cache has it. */
    public Optional<Long> size(String key) throws IOException {
        try {
            return Optional.of(Files.size(entry(key)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Takes a file in or below {@link #newPath} away, to be a key's content. */
    public void keep(String key, Path file) throws IOException {
        long size = Files.size(file);
        if (size > capacity) {
            forget(key);
            Files.delete(file);
            return;
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
        touch(file);
        Files.move(file, createForOwner(entries).resolve(name(key)), StandardCopyOption.ATOMIC_MOVE);
        added(size);
    }

    /** Drops a key's content. */
    public void forget(String key) throws IOException {
        Files.deleteIfExists(entry(key));
    }

    @Override
    public synchronized void close() {
        try {
            if (own != null) {
                own.close();
                own = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void added(long size) throws IOException {
        allowance -= size;
        if (allowance >= 0) {
            return;
        }
        List<Entry> all = measure();
        long total = all.stream().mapToLong(Entry::size).sum();
        long slack = capacity / 16;
        // Evicting a little more than needed saves measuring again at the next file.
        long goal = total > capacity ? capacity - slack : capacity;
        // The newest entry stays, as it is about to be read.
        for (Entry entry : all.subList(0, Math.max(all.size() - 1, 0))) {
            if (total > goal) {
                Folders.discard(entry.path());
                total -= entry.size();
            }
        }
        allowance = Math.min(slack, capacity - total);
    }

    /** Returns the entries, least recently used first. */
    private List<Entry> measure() throws IOException {
        List<Entry> all = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(entries, "*.cached")) {
            for (Path file : files) {
                try {
                    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                    all.add(new Entry(file, attributes.size(), attributes.lastModifiedTime()));
                } catch (NoSuchFileException e) {
                    // Another process has just evicted it.
                }
            }
        }
        all.sort(Comparator.comparing(Entry::used));
        return all;
    }

    private Path entry(String key) {
        return entries.resolve(name(key));
    }

    private static String name(String key) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash) + ".cached";
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }

    private static void share(Path file, Path link) throws IOException {
        try {
            Files.createLink(link, file);
        } catch (UnsupportedOperationException | FileSystemException noHardLinks) {
            Files.copy(file, link);
        }
    }

    private static void touch(Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
    }

    /** The copies are of files that credentials guard, so other users of the machine are kept out. */
    private static Path createForOwner(Path path) throws IOException {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
                ? Files.createDirectories(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectories(path);
    }
}
