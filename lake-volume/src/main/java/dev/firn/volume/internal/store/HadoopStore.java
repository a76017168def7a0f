package dev.firn.volume.internal.store;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.AccessControlException;

/**
 * A file system of the Hadoop client, set up by the {@code core-site.xml} and {@code hdfs-site.xml} on the class path
 * or in {@code HADOOP_CONF_DIR}. No other class of this module uses Hadoop, so Firn runs without it.
 */
final class HadoopStore extends RemoteStore implements AutoCloseable {
    /** The schemes on which a rename is atomic and never overwrites. Connectors to object stores copy instead. */
    private static final Set<String> ATOMIC = Set.of("hdfs", "webhdfs", "swebhdfs", "viewfs");

    private static final String DRAFT = ".firn-draft-";

    private final Configuration configuration;
    private final Map<String, FileSystem> systems = new HashMap<>();

    private interface Call<T> {
        T on(FileSystem system, org.apache.hadoop.fs.Path path) throws IOException;
    }

    HadoopStore(Optional<Path> configurationFolder, FileCache cache) {
        // The name of a cluster means whatever the configuration says.
        super("Hadoop " + configurationFolder.map(Path::toString).orElse(""), cache);
        this.configuration = new Configuration();
        configurationFolder.ifPresent(folder -> Stream.of("core-site.xml", "hdfs-site.xml")
                .map(folder::resolve)
                .filter(Files::exists)
                .forEach(file -> configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri()))));
    }

    @Override
    public List<StoredFile> list(String prefix) throws IOException {
        List<StoredFile> files = new ArrayList<>();
        collect(Urls.parent(prefix), prefix, files);
        return files;
    }

    private void collect(String folder, String prefix, List<StoredFile> files) throws IOException {
        for (FileStatus child : children(folder)) {
            String name = child.getPath().getName();
            String location = folder + name;
            if (!location.startsWith(prefix) || name.startsWith(DRAFT)) {
                continue;
            }
            if (child.isDirectory()) {
                collect(location + "/", prefix, files);
            } else {
                files.add(describe(location, child.getLen(), child.getModificationTime()));
            }
        }
    }

    private List<FileStatus> children(String folder) throws IOException {
        try {
            return call(
                    folder,
                    (system, path) -> Stream.of(system.listStatus(path))
                            // Listing a file returns the file itself.
                            .filter(child -> child.getPath().depth() > path.depth())
                            .toList());
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    @Override
    public Optional<StoredFile> find(String location) throws IOException {
        try {
            return Optional.of(call(location, FileSystem::getFileStatus))
                    .filter(FileStatus::isFile)
                    .map(file -> describe(location, file.getLen(), file.getModificationTime()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean create(String location, byte[] content) throws IOException {
        String scheme = location.substring(0, location.indexOf(':'));
        if (!ATOMIC.contains(scheme)) {
            throw new UnconditionalStoreException(scheme + ":// has no conditional writes through Hadoop");
        }
        return call(location, (system, path) -> {
            org.apache.hadoop.fs.Path draft =
                    new org.apache.hadoop.fs.Path(path.getParent(), DRAFT + UUID.randomUUID());
            try (OutputStream out = system.create(draft, false)) {
                out.write(content);
            }
            if (system.rename(draft, path)) {
                return true;
            }
            system.delete(draft, false);
            if (!system.exists(path)) {
                throw new IOException("a new file could not be renamed to it");
            }
            return false;
        });
    }

    @Override
    void download(String location, Path file) throws IOException {
        call(location, (system, path) -> {
            try (InputStream in = system.open(path)) {
                return Files.copy(in, file);
            }
        });
    }

    @Override
    void upload(Path file, String location) throws IOException {
        call(location, (system, path) -> {
            try (OutputStream out = system.create(path, true)) {
                return Files.copy(file, out);
            }
        });
    }

    @Override
    void remove(String location) throws IOException {
        call(location, (system, path) -> system.delete(path, false));
    }

    @Override
    public List<String> drafts(String folder) throws IOException {
        return children(folder).stream()
                .map(child -> child.getPath().getName())
                .filter(name -> name.startsWith(DRAFT))
                .map(name -> Urls.asFolder(folder) + name)
                .toList();
    }

    @Override
    public void prune(String folder) throws IOException {
        for (FileStatus child : children(folder)) {
            if (child.isDirectory()) {
                prune(Urls.asFolder(folder) + child.getPath().getName());
            }
        }
        if (children(folder).isEmpty() && find(folder).isEmpty()) {
            remove(folder);
        }
    }

    private <T> T call(String location, Call<T> call) throws IOException {
        try {
            org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(location);
            return call.on(system(path.toUri()), path);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(location);
        } catch (AccessControlException e) {
            throw new AccessDeniedException(location);
        } catch (IllegalArgumentException e) {
            // This is how Hadoop reports an unknown host, or a character that it does not allow in a name.
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Hadoop's shared instances are not used, as the application may close them, or need them after Firn has closed. */
    private synchronized FileSystem system(URI uri) throws IOException {
        String server = uri.getScheme() + "://" + uri.getAuthority();
        FileSystem system = systems.get(server);
        if (system == null) {
            system = FileSystem.newInstance(uri, configuration);
            systems.put(server, system);
        }
        return system;
    }

    @Override
    public synchronized void close() throws IOException {
        for (FileSystem system : systems.values()) {
            system.close();
        }
        systems.clear();
    }
}
