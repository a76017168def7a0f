package dev.firn.volume.internal.store;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.file.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.io.SeekableInputStream;

/** A store on another machine, with the local cache in front of it. */
abstract class RemoteStore implements Store {
    /** Iceberg puts a UUID in the name of each file that it will never write again. */
    private static final Pattern IMMUTABLE =
            Pattern.compile(".*\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[^/]*");

    /** The suffix of a partial copy's cache key. It must change whenever the numbering of a copy's parts does. */
    private static final String PARTIAL = "\"parts 2\"";

    private final String server;
    private final FileCache cache;

    /** The server's name is part of each cache key, because two servers may have different files at one location. */
    RemoteStore(String server, FileCache cache) {
        this.server = server;
        this.cache = cache;
    }

    /**
     * Copies a file to a path at which there is nothing yet.
     *
     * @throws NoSuchFileException if there is no such file
     */
    abstract void download(String location, Path file) throws IOException;

    abstract void upload(Path file, String location) throws IOException;

    /** Deletes a file, if it is there. */
    abstract void remove(String location) throws IOException;

    /** As {@link #download}, and returns the ETag of what was copied. */
    String downloadVersion(String location, Path file) throws IOException {
        download(location, file);
        // The ETag is read after the copy, so a file that changed meanwhile is not mistaken for the one that was
        // listed.
        return find(location)
                .orElseThrow(() -> new NoSuchFileException(location))
                .etag();
    }

    @Override
    public final String server() {
        return server;
    }

    @Override
    public Optional<Long> size(String location) throws IOException {
        Optional<Long> cached =
                IMMUTABLE.matcher(location).matches() ? cache.size(key(location, "")) : Optional.empty();
        return cached.isPresent() ? cached : Store.super.size(location);
    }

    @Override
    public final SeekableInputStream open(String location) throws IOException {
        return cache.repairing(() -> {
            Path link = IMMUTABLE.matcher(location).matches() ? fetch(location, "") : fetchUncached(location);
            try {
                return new PathInputStream(link);
            } finally {
                Folders.discard(link);
            }
        });
    }

    @Override
    public Optional<byte[]> read(String location) throws IOException {
        try {
            return cache.repairing(() -> {
                Path file = fetchUncached(location);
                try {
                    return Optional.of(Files.readAllBytes(file));
                } finally {
                    Folders.discard(file);
                }
            });
        } catch (NoSuchFileException e) {
            // A local path that has gone says nothing about the store.
            if (!location.equals(e.getFile())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Path fetchUncached(String location) throws IOException {
        Path file = cache.newPath();
        try {
            download(location, file);
            return file;
        } catch (IOException | RuntimeException e) {
            Folders.discard(file);
            throw e;
        }
    }

    @Override
    public final boolean fetchesCopies() {
        return true;
    }

    @Override
    public final Path fetch(String location, String version) throws IOException {
        return cache.link(key(location, version), file -> download(location, file));
    }

    @Override
    public final Path fetchListed(StoredFile listed) throws IOException {
        return cache.link(key(listed.location(), listed.etag() + " " + listed.size()), file -> {
            try {
                if (!listed.etag().equals(downloadVersion(listed.location(), file))) {
                    throw ChangedFileException.overwritten();
                }
            } catch (NoSuchFileException e) {
                throw listed.location().equals(e.getFile()) ? ChangedFileException.deleted() : e;
            }
            if (Files.size(file) != listed.size()) {
                throw new IOException(
                        Files.size(file) + " bytes of it arrived, and it was listed with " + listed.size());
            }
        });
    }

    /** Returns the cached partial copy of a file, which the loader starts if need be; nothing if all of it is cached. */
    final Optional<PartialCopy> partialCopy(String location, String version, FileCache.Loader loader)
            throws IOException {
        return cache.size(key(location, version)).isPresent()
                ? Optional.empty()
                : Optional.of(cache.linkPartial(key(location, version + PARTIAL), loader));
    }

    @Override
    public final void evict(String location, String version) {
        cache.forget(key(location, version));
        cache.forget(key(location, version + PARTIAL));
    }

    @Override
    public final Path draft(String folder) throws IOException {
        return cache.newPath();
    }

    @Override
    public final void publish(Path file, String location) throws IOException {
        FileStamp written = FileStamp.of(file);
        upload(file, location);
        if (!written.matches(file)) {
            throw new LostCopyException();
        }
        cache.keep(key(location, ""), file);
    }

    @Override
    public final void delete(String location) throws IOException {
        evict(location, "");
        remove(location);
    }

    private String key(String location, String version) {
        return server + "\n" + version + "\n" + location;
    }

    /** Describes a file of a store that has no ETags. */
    static StoredFile describe(String location, long size, long modifiedMillis) {
        String etag = Long.toHexString(modifiedMillis) + "-" + Long.toHexString(size);
        return new StoredFile(location, size, etag, Instant.ofEpochMilli(modifiedMillis));
    }
}
