package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.internal.store.LocalConfinement;
import dev.firn.volume.internal.store.LocalStore;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.internal.store.UnconditionalStoreException;
import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.file.TableFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.io.FileIO;

/**
 * An open storage location. Files are named by full locations, in the form that Iceberg metadata holds and other
 * engines open: {@code file:///path} or {@code s3://bucket/key}. Safe for use by several threads.
 */
public final class Volume {
    private final StorageLocation location;
    private final Store store;
    private final OperationRunner operations;
    private final String root;
    private final Set<String> conditional;

    /** The set is shared between volumes, and holds the buckets that are already known to honour conditional writes. */
    Volume(StorageLocation location, Store store, OperationRunner operations, Set<String> conditional) {
        this.location = location;
        this.root = Urls.inMetadata(location);
        this.conditional = conditional;
        this.store = store;
        this.operations = operations;
    }

    /**
     * Returns a view of this volume in which symbolic links cannot lead out of a folder. Listings omit the files that
     * they lead to, and any other use of those is refused. Only a local volume has links.
     *
     * @see LocalConfinement
     */
    public Volume confined(String folder, List<String> allowed, List<String> blocked) {
        return store instanceof LocalStore
                ? new Volume(
                        location,
                        new LocalStore(new LocalConfinement(folder, allowed, blocked)),
                        operations,
                        conditional)
                : this;
    }

    /** Returns what this volume was opened from. */
    public StorageLocation location() {
        return location;
    }

    /** Returns the location of the volume's folder, with a closing slash. */
    public String root() {
        return root;
    }

    /** Returns the location of a path below the root. A path that could lead elsewhere is refused. */
    public String resolve(String relativePath) {
        return root() + Urls.relative(relativePath);
    }

    /**
     * Returns the volume as Iceberg reads and writes it. A written file appears whole and durable when its stream is
     * closed. The FileIO deletes only files that it wrote itself, and closing it does nothing.
     */
    public FileIO io() {
        return new VolumeFileIO(this, store, operations, this::publish);
    }

    /** Returns the files, at any depth, whose locations start with this text, in order of location. */
    public List<StoredFile> list(String prefix) {
        return operations.run(Kind.LIST, prefix, () -> store.list(prefix)).stream()
                .sorted(Comparator.comparing(StoredFile::location))
                .toList();
    }

    /** Returns the file at a location, if there is one. */
    public Optional<StoredFile> find(String file) {
        return operations.run(Kind.STAT, file, () -> store.find(file));
    }

    /** Returns all of a small file as it is now, never from the cache, if there is one. */
    public Optional<byte[]> read(String file) {
        return operations.run(Kind.READ, file, () -> store.read(file));
    }

    /** As {@link #read(String)}, for several files in parallel. */
    public List<Optional<byte[]>> read(List<String> files) {
        return operations.inParallel(files, this::read);
    }

    /**
     * Creates a whole and durable file unless one exists, and tells whether it did. Of several writers that race with
     * different contents, in any processes, exactly one wins.
     *
     * <p>If this throws, the file may still appear, even later; only finding another writer's file at the location
     * rules that out. Call {@link #requireConditionalWrites} first to meet separately the failures that certainly wrote
     * nothing.
     */
    public boolean create(String file, byte[] content) {
        requireConditionalWrites(Urls.parent(file));
        return createUnchecked(file, content);
    }

    /**
     * Fails unless the store supports conditional writes. Each bucket is tested once, with a small file in this folder.
     */
    public void requireConditionalWrites(String folder) {
        String place = store.server() + "\n" + Urls.top(folder);
        if (conditional.contains(place)) {
            return;
        }
        String file = Urls.asFolder(folder) + ".firn-probe-" + UUID.randomUUID();
        createUnchecked(file, new byte[] {1});
        boolean ignored = createUnchecked(file, new byte[] {2});
        DeletionGuard.delete(this, List.of(file), DeletionProof.within(folder));
        if (ignored) {
            throw OperationRunner.failure(
                    Kind.WRITE, file, new UnconditionalStoreException("the store ignores conditional writes"));
        }
        conditional.add(place);
    }

    private boolean createUnchecked(String file, byte[] content) {
        return operations.run(Kind.WRITE, file, () -> store.create(file, content));
    }

    /** Deletes a file, if it exists. Only {@link DeletionGuard} may call this. */
    public void delete(String file) {
        operations.perform(Kind.DELETE, file, () -> store.delete(file));
    }

    /** Deletes files and {@linkplain #drafts drafts} in parallel. */
    void delete(List<String> files) {
        operations.inParallel(files, file -> {
            delete(file);
            return file;
        });
    }

    /**
     * Returns the locations of the drafts in a folder: files that a writer, running or dead, began and has not
     * published.
     */
    public List<String> drafts(String folder) {
        return operations.run(Kind.LIST, folder, () -> store.drafts(folder));
    }

    /** Removes a folder and the folders in it, as far as they hold no file. */
    public void prune(String folder) {
        operations.perform(Kind.DELETE, folder, () -> store.prune(folder));
    }

    /**
     * Puts a table's files on the local disk, and checks them against their metadata. For a large Parquet file, this
     * may fetch only the footer; {@link ColumnFetch#complete} adds the columns.
     */
    public ColumnFetch fetchColumns(List<TableFile> files) {
        Map<Path, ColumnFetch.Partial> partial = new ConcurrentHashMap<>();
        LocalFiles local = fetch(files, TableFile::location, (file, copies) -> {
            try {
                return fetchChecked(file, copies, partial);
            } catch (DamagedFileException e) {
                // The copy may be of a file that has been restored since.
                return fetchChecked(file, copies, partial);
            }
        });
        return new ColumnFetch(local, partial, store, operations);
    }

    private Path fetchChecked(TableFile file, CachedCopies copies, Map<Path, ColumnFetch.Partial> partial)
            throws IOException {
        Optional<PartialCopy> footer =
                file.byColumn() ? store.fetchFooter(file.location(), file.version()) : Optional.empty();
        FileCache.Work<Path> whole = () -> store.fetch(file.location(), file.version());
        Path path = footer.isPresent() ? footer.get().path() : whole.run();
        FileStamp stamp = copies.add(file.location(), path, footer.isEmpty(), whole);
        try {
            DamagedFileException.requireCount(
                    "bytes", footer.map(PartialCopy::size).orElse(stamp.size()), file.size());
            file.check().require(path, stamp);
        } catch (IOException e) {
            store.evict(file.location(), file.version());
            throw e;
        }
        footer.ifPresent(copy -> partial.put(path, new ColumnFetch.Partial(file, copy)));
        return path;
    }

    /**
     * Puts files on the local disk. They are cached by location, so a location must never be reused for other content.
     */
    public LocalFiles fetch(List<String> files) {
        return fetch(files, file -> file, (file, copies) -> copies.fetch(file, () -> store.fetch(file, "")));
    }

    /**
     * Puts files on the local disk as they were when listed. If one has changed or gone since, the error has code
     * {@link ErrorCode#INVALID_STATE} and no remedy.
     */
    public LocalFiles fetchListed(List<StoredFile> files) {
        return fetch(
                files,
                StoredFile::location,
                (file, copies) -> copies.fetch(file.location(), () -> store.fetchListed(file)));
    }

    /** Starts new files that will be published in or below a folder of this volume. */
    public NewFiles newFiles(String folder) {
        return new NewFiles(
                this,
                OperationRunner.explained(
                        Kind.WRITE, folder, () -> Files.createDirectories(store.draft(Urls.asFolder(folder)))));
    }

    /** Starts a set of files that are published in the background. */
    public Uploads uploads() {
        return new Uploads(this, store, operations);
    }

    /** Writes, reads, lists and deletes a small file, and fails if any of the four does. */
    public void probe() {
        VolumeProbe.ofWriting(this).failure().ifPresent(failure -> {
            throw failure;
        });
    }

    /** Makes or replaces a small file. */
    public void write(String file, byte[] content) {
        try (OutputStream out = io().newOutputFile(file).createOrOverwrite()) {
            out.write(content);
        } catch (IOException e) {
            throw OperationRunner.failure(Kind.WRITE, file, e);
        }
    }

    void publish(Map<Path, String> files) {
        List<Uploads.Finished> finished = Uploads.Finished.of(files);
        operations.inParallel(finished, file -> {
            publish(file);
            return file;
        });
    }

    void publish(Uploads.Finished file) {
        operations.perform(Kind.WRITE, file.location(), () -> {
            if (!file.stamp().matches(file.path())) {
                throw new LostCopyException();
            }
            store.publish(file.path(), file.location());
        });
    }

    private interface Fetching<T> {
        Path of(T file, CachedCopies copies) throws IOException;
    }

    private <T> LocalFiles fetch(List<T> files, Function<T, String> location, Fetching<T> fetching) {
        CachedCopies copies = new CachedCopies(store.fetchesCopies());
        Function<T, Path> one =
                file -> operations.run(Kind.READ, location.apply(file), () -> fetching.of(file, copies));
        try {
            return new LocalFiles(
                    store.fetchesCopies()
                            ? operations.inParallel(files, one)
                            : files.stream().map(one).toList(),
                    copies);
        } catch (RuntimeException e) {
            copies.close();
            throw e;
        }
    }

    @Override
    public String toString() {
        return location.url();
    }
}
