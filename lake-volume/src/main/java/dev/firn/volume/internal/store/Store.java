package dev.firn.volume.internal.store;

import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.StoredFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.SeekableInputStream;

/** What a storage provider must do. Failures are the JDK's own kinds of {@link IOException}, free of secrets. */
public interface Store {
    /** Returns a name for where the files are, which tells apart stores that use the same locations. */
    String server();

    /** Returns the files whose locations start with this text, in any order. */
    List<StoredFile> list(String prefix) throws IOException;

    /** Returns the file at a location, if there is one. */
    Optional<StoredFile> find(String location) throws IOException;

    /** Returns the size of the file at a location, if there is one. */
    default Optional<Long> size(String location) throws IOException {
        return find(location).map(StoredFile::size);
    }

    /** Opens a file for reading. */
    SeekableInputStream open(String location) throws IOException;

    /** Tells whether the paths that this store fetches are copies, which the caller discards, and not the files themselves. */
    boolean fetchesCopies();

    /**
     * Returns a local path with the content of a file that does not change.
     *
     * @param version distinguishes this file from earlier files at the same location; empty if locations are never
     *     reused
     */
    Path fetch(String location, String version) throws IOException;

    /**
     * Returns a local path with the content of a file as it was listed.
     *
     * @throws ChangedFileException if that is no longer there
     */
    Path fetchListed(StoredFile file) throws IOException;

    /** Returns a copy of a Parquet file to be {@linkplain #fill filled}; nothing if {@link #fetch} is better. */
    default Optional<PartialCopy> fetchFooter(String location, String version) throws IOException {
        return Optional.empty();
    }

    /** Sends a byte range of a file to the copy that {@link #fetchFooter} gave. */
    default void fill(String location, ByteRange extent, PartialCopy.Sink copy) throws IOException {
        throw new IOException("the store gives whole files alone");
    }

    /** Drops the cache's copies of a version of a file. */
    default void evict(String location, String version) {}

    /** Returns an unused local path, in a folder that exists, at which to prepare what will go into this folder. */
    Path draft(String folder) throws IOException;

    /** Makes a local file the whole and durable content of a location. The local file may be gone afterwards. */
    void publish(Path file, String location) throws IOException;

    /** Returns all of a small file as it is now, never from a cache, if there is one. */
    Optional<byte[]> read(String location) throws IOException;

    /**
     * Makes a whole and durable file in one step, unless there is one, and tells whether it did.
     *
     * @throws UnconditionalStoreException if the store is known not to keep that promise
     */
    boolean create(String location, byte[] content) throws IOException;

    /** Deletes a file, or a draft with all in it, if it is there. */
    void delete(String location) throws IOException;

    /** Returns the locations of the drafts in a folder, which {@link #list} omits. */
    default List<String> drafts(String folder) throws IOException {
        return List.of();
    }

    /** Removes a folder and the folders in it, as far as they hold no file. */
    default void prune(String folder) throws IOException {}
}
