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
 * The local copies that one fetch has made. A local volume's files are read in place, and have none. Anyone may clear
 * or damage the cache while the copies are in use, so a statement checks them here before it trusts what it read.
 * Thread-safe.
 */
public final class CachedCopies {
    private final boolean remote;
    private final Map<Path, Copy> copies = new ConcurrentHashMap<>();

    private interface Condition {
        boolean holds() throws IOException;
    }

    /**
     * One local copy.
     *
     * @param unchanged tells whether the copy is still as it was fetched
     * @param again fetches the whole file again, to a new path
     */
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

    /** Records a copy, which is either whole or a partial copy that is still to be filled. */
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

    /** Tells whether all copies are still as they were fetched. */
    public boolean isIntact() {
        return copies.values().stream().allMatch(Copy::isIntact);
    }

    /** Tells whether a copy has been overwritten. A copy that was only deleted cannot have given wrong rows. */
    public boolean isDamaged() {
        return copies.entrySet().stream().anyMatch(copy -> !copy.getValue().isIntact() && Files.exists(copy.getKey()));
    }

    /**
     * If the cache has been cleared, fetches all files again to the paths that they had. One missing copy shows that.
     */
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
