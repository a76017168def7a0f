package dev.firn.volume.internal.cache;

import dev.firn.api.spi.Causes;
import dev.firn.volume.spi.file.CacheRepair;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.file.PrivateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Local copies of remote files, of which the least recently used go when the total passes a bound.
 *
 * <p>A reader never uses an entry itself, only a hard link to it in this process's private folder. So any process may
 * evict any entry at any time, without a lock, and a scan larger than the cache keeps its files until it ends.
 *
 * <p>The cache is disposable. A damaged entry is a miss, and a folder that was cleared is made again. When the disk is
 * full the entries go, and if that is not enough, the files in use are kept in the system's temporary folder for a while.
 */
public final class FileCache implements CacheRepair, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);
    private static final Duration OVERFLOW = Duration.ofMinutes(10);
    private static final long LEAST_FREE_BYTES = 1 << 20;

    /** Writes a file's content to a path at which there is nothing yet. */
    public interface Loader {
        /** Writes the whole content, or throws. */
        void load(Path file) throws IOException;
    }

    /** Work that may be done again, and that takes its local paths from {@link #newPath}. */
    public interface Work<T> {
        T run() throws IOException;
    }

    private interface Unchanging {
        /** Returns the offset from which a copy stays as it is. */
        long from(Path file) throws IOException;
    }

    private final Path folder;
    private final Checksums checksums = new Checksums();
    private final CacheEntries entries;
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private @Nullable PrivateFolder own;
    private @Nullable PrivateFolder overflow;
    private volatile @Nullable Path lastUsed;
    private boolean used;
    private long overflowUntil = System.nanoTime();
    private long timesFull;

    /** Sets up a cache. Nothing is created on disk until it is used. */
    public FileCache(Path folder, long capacity) {
        this.folder = folder.toAbsolutePath();
        this.entries = new CacheEntries(this.folder.resolve("files"), capacity, checksums);
    }

    /** Returns an unused local path in a folder that exists. Whatever is left there goes when the cache is closed. */
    public synchronized Path newPath() throws IOException {
        used = true;
        for (int repairs = 0; ; repairs++) {
            try {
                Path parent = privateFolder().path();
                if (Folders.freeBytes(parent) >= LEAST_FREE_BYTES || repairs == MOST_REPAIRS || !makeRoom()) {
                    lastUsed = parent;
                    return parent.resolve(UUID.randomUUID().toString());
                }
            } catch (IOException e) {
                if (repairs == MOST_REPAIRS || !(e instanceof NoSuchFileException || (isDiskFull(e) && makeRoom()))) {
                    throw e;
                }
            }
        }
    }

    private PrivateFolder privateFolder() throws IOException {
        if (isOverflowing()) {
            if (overflow == null) {
                overflow = PrivateFolder.in(Files.createTempDirectory("firn-cache-"));
            }
            return overflow;
        }
        if (own == null) {
            own = PrivateFolder.in(Folders.createForOwner(folder.resolve("in-use")));
        }
        return own;
    }

    /** Returns a path with a key's content, which is loaded if the cache lacks it. The caller discards the path. */
    public Path link(String key, Loader loader) throws IOException {
        Optional<Path> hit = hit(key);
        return hit.isPresent() ? hit.get() : repairing(() -> link(key, loader, file -> 0));
    }

    /** As {@link #link}, for a copy that the loader {@linkplain PartialCopy#create starts}. */
    public PartialCopy linkPartial(String key, Loader loader) throws IOException {
        return repairing(() -> PartialCopy.open(link(key, loader, PartialCopy::unchangingFrom), key, checksums));
    }

    /**
     * The fast path for a hit. It does not check the private folder or the free space; if either is amiss, it reports a
     * miss.
     */
    private Optional<Path> hit(String key) {
        Optional<Path> hit = Optional.ofNullable(lastUsed)
                .map(parent -> parent.resolve(UUID.randomUUID().toString()))
                .filter(link -> entries.link(key, link));
        hit.ifPresent(link -> hits.increment());
        return hit;
    }

    private Path link(String key, Loader loader, Unchanging unchanging) throws IOException {
        Path link = newPath();
        if (entries.link(key, link)) {
            hits.increment();
            return link;
        }
        misses.increment();
        try {
            loader.load(link);
            long from = unchanging.from(link);
            keep(key, copy -> CacheEntries.share(link, copy), from);
            return link;
        } catch (IOException | RuntimeException e) {
            Folders.discard(link);
            throw e;
        }
    }

    /** Returns the running counts of this process's hits and misses. */
    public Map<String, LongAdder> lookups() {
        return Map.of("hit", hits, "miss", misses);
    }

    /** Returns the size of a key's content, if the cache has it. */
    public Optional<Long> size(String key) {
        return entries.size(key);
    }

    /** Moves a file from a {@link #newPath} into the cache as a key's content, or discards it if there is no room. */
    public void keep(String key, Path file) {
        keep(key, copy -> Files.move(file, copy), 0);
        Folders.discard(file);
    }

    /** Adds an entry if it can. Nothing depends on an entry, so failing to add one is not an error. */
    private void keep(String key, Loader source, long checkedFrom) {
        entries.remove(key);
        try {
            Path copy = newPath();
            try {
                if (!isOverflowing()) {
                    source.load(copy);
                    entries.put(key, copy, checkedFrom);
                }
            } finally {
                Folders.discard(copy);
            }
        } catch (IOException e) {
            LOG.debug("A file is not kept in the cache", e);
        }
    }

    /** Drops a key's content. */
    public void forget(String key) {
        entries.remove(key);
    }

    /**
     * Does some work, and repeats it after a repair if it failed because the cache was cleared or its disk was full.
     */
    public <T> T repairing(Work<T> work) throws IOException {
        for (int repairs = 0; ; repairs++) {
            long generation = generation();
            try {
                return work.run();
            } catch (IOException e) {
                if (!repair(repairs, generation, e)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public synchronized long generation() {
        return timesFull + (own == null ? 0 : own.losses()) + (overflow == null ? 0 : overflow.losses());
    }

    @Override
    public synchronized boolean repair(int repairs, long generation, Throwable failure) {
        boolean full = isDiskFull(failure);
        return repairs < MOST_REPAIRS
                && ((full && repairs > 0 && leaveDisk())
                        || generation != generation()
                        || Causes.of(failure).anyMatch(LostCopyException.class::isInstance)
                        || (full && makeRoom()));
    }

    /**
     * Tells whether a failure, or one of its causes, is a full disk. Java reports that only in the system's message.
     */
    public static boolean isDiskFull(Throwable failure) {
        return Causes.of(failure)
                .map(cause -> String.valueOf(cause.getMessage()))
                .anyMatch(text -> Stream.of("No space left", "quota exceeded", "not enough space on the disk")
                        .anyMatch(text::contains));
    }

    private boolean makeRoom() {
        if (!entries.clear()) {
            return leaveDisk();
        }
        timesFull++;
        return true;
    }

    private boolean leaveDisk() {
        if (!used || isOverflowing()) {
            return false;
        }
        LOG.warn("The disk of {} is full, so nothing is cached for a while", folder);
        entries.clear();
        overflowUntil = System.nanoTime() + OVERFLOW.toNanos();
        timesFull++;
        return true;
    }

    private synchronized boolean isOverflowing() {
        return System.nanoTime() - overflowUntil < 0;
    }

    @Override
    public synchronized void close() {
        PrivateFolder first = own;
        PrivateFolder second = overflow;
        own = null;
        overflow = null;
        try (first;
                second) {
            if (second != null) {
                Folders.discard(second.parent());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
