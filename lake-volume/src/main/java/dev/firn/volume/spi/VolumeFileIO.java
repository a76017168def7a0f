package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.spi.file.CachedInput;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.location.Urls;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** A volume as Iceberg sees it. It belongs to its process and cannot be serialised. */
final class VolumeFileIO implements FileIO {
    private static final long serialVersionUID = 1;

    private final Volume volume;
    private final Store store;
    private final OperationRunner operations;

    private final FilePublisher publisher;
    private final transient Set<String> written = ConcurrentHashMap.newKeySet();

    VolumeFileIO(Volume volume, Store store, OperationRunner operations, FilePublisher publisher) {
        this.publisher = publisher;
        this.volume = volume;
        this.store = store;
        this.operations = operations;
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(location, OptionalLong.empty());
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return new Input(location, OptionalLong.of(length));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location);
    }

    /**
     * Deletes only files that this FileIO wrote, such as manifests that Iceberg did not use. Table maintenance deletes
     * all others.
     */
    @Override
    public void deleteFile(String location) {
        publisher.await(location);
        DeletionGuard.delete(volume, List.of(location), DeletionProof.that(written::contains, "another wrote it"));
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private final class Input implements CachedInput {
        private final String location;
        private OptionalLong length;

        Input(String location, OptionalLong length) {
            this.location = location;
            this.length = length;
        }

        @Override
        public long getLength() {
            if (length.isEmpty()) {
                publisher.await(location);
                length = OptionalLong.of(operations.run(
                        Kind.STAT,
                        location,
                        () -> store.size(location).orElseThrow(() -> new NoSuchFileException(location))));
            }
            return length.getAsLong();
        }

        @Override
        public SeekableInputStream newStream() {
            publisher.await(location);
            return operations.run(Kind.READ, location, () -> store.open(location));
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public void evict() {
            store.evict(location, "");
        }

        @Override
        public boolean exists() {
            publisher.await(location);
            return volume.find(location).isPresent();
        }

        @Override
        public String toString() {
            return location;
        }
    }

    private final class Output implements OutputFile {
        private final String location;

        Output(String location) {
            this.location = location;
        }

        @Override
        public PositionOutputStream create() {
            if (volume.find(location).isPresent()) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("Cannot write " + location + ": it exists")
                        .on(location);
            }
            return createOrOverwrite();
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return OperationRunner.explained(
                    Kind.WRITE, location, () -> new Draft(store.draft(Urls.parent(location)), location));
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public InputFile toInputFile() {
            return newInputFile(location);
        }

        @Override
        public String toString() {
            return location;
        }
    }

    /** Collects a file on the local disk and publishes it when closed, unless a write failed. */
    private final class Draft extends PositionOutputStream {
        private final Path file;
        private final String location;
        private final OutputStream out;
        private long position;
        private boolean broken;
        private boolean closed;

        Draft(Path file, String location) throws IOException {
            this.file = file;
            this.location = location;
            this.out = new BufferedOutputStream(Files.newOutputStream(file));
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int count) {
            try {
                out.write(bytes, offset, count);
                position += count;
            } catch (IOException e) {
                broken = true;
                throw OperationRunner.failure(Kind.WRITE, location, e);
            }
        }

        @Override
        public void close() {
            if (closed) {
                return;
            }
            closed = true;
            try {
                out.close();
                if (broken) {
                    throw new IOException("an earlier write to it failed");
                } else if (Files.size(file) != position) {
                    throw new LostCopyException();
                }
                publisher.publish(Map.of(file, location));
                written.add(location);
            } catch (IOException e) {
                Folders.discard(file);
                throw OperationRunner.failure(Kind.WRITE, location, e);
            } catch (RuntimeException e) {
                Folders.discard(file);
                throw e;
            }
        }
    }
}
