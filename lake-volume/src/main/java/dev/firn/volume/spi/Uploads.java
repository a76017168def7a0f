package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.file.FileStamp;
import dev.firn.volume.spi.file.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.io.FileIO;

/**
 * Uploads files in the background while their writer continues, so that a commit waits for one round trip and not for
 * one per file. No file is certain to be in the volume until {@link #finish} has returned. Safe for use by several
 * threads.
 */
public final class Uploads implements FilePublisher, AutoCloseable {
    private final Volume volume;
    private final OperationRunner operations;
    private final FileIO io;
    private final Map<String, CompletableFuture<?>> started = new ConcurrentHashMap<>();
    private final Queue<Path> folders = new ConcurrentLinkedQueue<>();
    private final AtomicReference<RuntimeException> failure = new AtomicReference<>();

    /**
     * A finished local file that waits for its upload. The stamp shows whether anything changed it meanwhile in the
     * cache's folder.
     */
    record Finished(Path path, FileStamp stamp, String location) {
        static List<Finished> of(Map<Path, String> locations) {
            return locations.entrySet().stream()
                    .map(file -> OperationRunner.explained(
                            Kind.WRITE,
                            file.getValue(),
                            () -> new Finished(file.getKey(), FileStamp.of(file.getKey()), file.getValue())))
                    .toList();
        }
    }

    Uploads(Volume volume, Store store, OperationRunner operations) {
        this.volume = volume;
        this.operations = operations;
        this.io = new VolumeFileIO(volume, store, operations, this);
    }

    /**
     * As {@link Volume#io}, but closing a written stream only starts its upload. Reading such a file waits for the
     * upload.
     */
    public FileIO io() {
        return io;
    }

    /** Returns an empty local folder, as {@link NewFiles#directory}, for files that will be published in or below this one. */
    public Path drafts(String folder) {
        Path drafts = volume.newFiles(folder).directory();
        folders.add(drafts);
        return drafts;
    }

    @Override
    public void publish(Map<Path, String> locations) {
        for (Finished file : Finished.of(locations)) {
            started.put(file.location(), operations.inBackground(() -> upload(file)));
        }
    }

    private void upload(Finished file) {
        try {
            if (failure.get() == null) {
                volume.publish(file);
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        } finally {
            Folders.discard(file.path());
        }
    }

    @Override
    public void await(String location) {
        CompletableFuture<?> upload = started.get(location);
        if (upload != null) {
            upload.join();
            check();
        }
    }

    /** Returns once every file is whole and durable. If this throws, some may have arrived. */
    public void finish() {
        drain();
        check();
    }

    private void check() {
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    private void drain() {
        try {
            CompletableFuture.allOf(started.values().toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            for (Path folder = folders.poll(); folder != null; folder = folders.poll()) {
                Folders.discard(folder);
            }
        }
    }

    /** Gives up the uploads that have not begun, and waits for the others. */
    @Override
    public void close() {
        failure.compareAndSet(null, ErrorCode.CANCELLED.error("The transfer of files was given up"));
        drain();
    }
}
