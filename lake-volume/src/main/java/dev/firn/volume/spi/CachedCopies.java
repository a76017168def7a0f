package dev.firn.volume.spi;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.LostCopyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The copies that one fetch has made; none of a local volume's files, which are read in place. Anyone may clear or damage
 * the cache while they are in use, so a statement asks here before it trusts what it read. Thread-safe.
 */
public final class CachedCopies {
    private final boolean remote;
    private final Map<Path, Copy> copies = new ConcurrentHashMap<>();

    private interface Condition {
        boolean holds() throws IOException;
    }

    /** A copy, with what shows that it is as it was fetched, and what fetches all of its file to a new path. */
    private record Copy(String location, Condition unchanged, FileCache.Work<Path> again) {
        boolean isIntact() {
            try {
                return unchanged.holds();
            } catch (IOException e) {
                return false;
            }
        }
    }

    CachedCopies(boolean remote) {
        this.remote = remote;
    }

    /** Fetches a whole file, and returns its path. */
    Path fetch(String location, FileCache.Work<Path> fetch) throws IOException {
        Path path = fetch.run();
        add(location, path, true, fetch);
        return path;
    }

    /** Takes a copy, which is whole or is still to be filled. */
    FileStamp add(String location, Path path, boolean whole, FileCache.Work<Path> again) throws IOException {
        try {
            FileStamp stamp = FileStamp.of(path);
            if (remote) {
                copies.put(
                        path,
                        new Copy(
                                location, () -> whole ? stamp.matches(path) : Files.size(path) == stamp.size(), again));
            }
            return stamp;
        } catch (NoSuchFileException e) {
            throw remote ? new LostCopyException() : e;
        }
    }

    /** Notes that some parts of a copy will be read. */
    void relyOn(PartialCopy partial, List<PartialCopy.Part> parts) {
        copies.computeIfPresent(
                partial.path(),
                (path, copy) -> new Copy(
                        copy.location(),
                        () -> copy.isIntact() && partial.missing(parts).isEmpty(),
                        copy.again()));
    }

    public boolean isEmpty() {
        return copies.isEmpty();
    }

    /** Tells whether all are still as they were fetched. */
    public boolean isIntact() {
        return copies.values().stream().allMatch(Copy::isIntact);
    }

    /** Tells whether one has been written to. One that has only gone cannot have been misread. */
    public boolean isDamaged() {
        return copies.entrySet().stream().anyMatch(copy -> !copy.getValue().isIntact() && Files.exists(copy.getKey()));
    }

    /** If the cache has been cleared, which one copy is enough to show, fetches all again to the paths that they had. */
    public void restore() {
        if (copies.isEmpty() || Files.exists(copies.keySet().iterator().next())) {
            return;
        }
        copies.forEach((path, copy) -> {
            if (!Files.exists(path)) {
                OperationRunner.explained(FileOperation.Kind.READ, copy.location(), () -> {
                    Files.move(copy.again().run(), path);
                    return add(copy.location(), path, true, copy.again());
                });
            }
        });
    }

    void close() {
        copies.keySet().forEach(Folders::discard);
    }
}
