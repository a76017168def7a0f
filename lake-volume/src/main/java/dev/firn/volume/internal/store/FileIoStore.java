package dev.firn.volume.internal.store;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A store that one of Iceberg's own {@link FileIO} classes reaches, such as those for GCS and Azure. */
final class FileIoStore extends RemoteStore implements AutoCloseable {
    private final SupportsPrefixOperations io;

    private interface Call<T> {
        T call() throws IOException;
    }

    FileIoStore(SupportsPrefixOperations io, FileCache cache) {
        super(io.getClass().getSimpleName(), cache);
        this.io = io;
    }

    /** Lists the enclosing folder, because Azure cannot list a prefix. Azure may also name a file by its path alone. */
    @Override
    public List<StoredFile> list(String prefix) throws IOException {
        return call(prefix, () -> {
            List<StoredFile> files = new ArrayList<>();
            for (FileInfo file : io.listPrefix(Urls.parent(prefix))) {
                String location =
                        file.location().contains("://") ? file.location() : Urls.top(prefix) + file.location();
                if (location.startsWith(prefix) && !location.endsWith("/")) {
                    files.add(describe(location, file.size(), file.createdAtMillis()));
                }
            }
            return files;
        });
    }

    /** Finds a file by listing it, because a FileIO reports modification times only in listings. */
    @Override
    public Optional<StoredFile> find(String location) throws IOException {
        return exists(location)
                ? list(location).stream()
                        .filter(file -> file.location().equals(location))
                        .findFirst()
                : Optional.empty();
    }

    @Override
    public Optional<Long> size(String location) throws IOException {
        return exists(location)
                ? Optional.of(call(location, () -> io.newInputFile(location).getLength()))
                : Optional.empty();
    }

    @Override
    public boolean create(String location, byte[] content) throws IOException {
        throw new UnconditionalStoreException("Iceberg's " + server() + " has no conditional writes");
    }

    @Override
    void download(String location, Path file) throws IOException {
        try {
            call(location, () -> {
                try (InputStream in = io.newInputFile(location).newStream()) {
                    return Files.copy(in, file);
                }
            });
        } catch (IOException e) {
            // Each cloud's library has its own way to say that a file is missing.
            throw exists(location) ? e : new NoSuchFileException(location);
        }
    }

    @Override
    void upload(Path file, String location) throws IOException {
        call(location, () -> {
            try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
                return Files.copy(file, out);
            }
        });
    }

    @Override
    void remove(String location) throws IOException {
        try {
            call(location, () -> {
                io.deleteFile(location);
                return location;
            });
        } catch (IOException e) {
            if (exists(location)) {
                throw e;
            }
        }
    }

    private boolean exists(String location) throws IOException {
        return call(location, () -> io.newInputFile(location).exists());
    }

    /** Runs a call. A failure omits the library's message, which may repeat a URL with its token. */
    private <T> T call(String location, Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (IOException | RuntimeException e) {
            throw new FileSystemException(
                    location,
                    null,
                    FileCache.isDiskFull(e)
                            ? "No space left on device"
                            : server() + " failed with " + e.getClass().getSimpleName());
        }
    }

    @Override
    public void close() {
        io.close();
    }
}
