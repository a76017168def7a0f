package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** The local file system. A file is written under a hidden name, synced, and renamed into place. */
public final class LocalStore implements Store {
    private static final String DRAFT = ".firn-draft-";

    private final @Nullable LocalConfinement confinement;

    public LocalStore() {
        this(null);
    }

    public LocalStore(@Nullable LocalConfinement confinement) {
        this.confinement = confinement;
    }

    private boolean allows(Path path) {
        return confinement == null || confinement.allows(path);
    }

    private Path folder(String location) {
        Path path = Urls.path(location);
        if (!allows(path)) {
            throw ErrorCode.NOT_AUTHORIZED
                    .error(location + " is behind a symbolic link that leads out of what its stage allows")
                    .on(location)
                    .withRemedy("Make a stage for the folder that the link leads to.");
        }
        return path;
    }

    /**
     * Returns the path of a file to replace or delete. Its folder must be inside the confinement too, wherever the file
     * links to.
     */
    private Path file(String location) {
        Path path = Urls.path(location);
        if (confinement == null) {
            return path;
        }
        folder(Urls.parent(location));
        return Files.isSymbolicLink(path) ? folder(location) : path;
    }

    @Override
    public String server() {
        return "this machine";
    }

    @Override
    public List<StoredFile> list(String prefix) throws IOException {
        int slash = prefix.lastIndexOf('/') + 1;
        Path folder = folder(prefix.substring(0, slash));
        String start = prefix.substring(slash);
        Listing listing = new Listing();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
                for (Path child : children) {
                    if (name(child).startsWith(start)) {
                        Files.walkFileTree(child, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, listing);
                    }
                }
            }
        }
        return listing.files;
    }

    @Override
    public Optional<StoredFile> find(String location) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file(location), BasicFileAttributes.class);
            return attributes.isRegularFile() ? Optional.of(describe(location, attributes)) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public SeekableInputStream open(String location) throws IOException {
        return new PathInputStream(file(location));
    }

    @Override
    public boolean fetchesCopies() {
        return false;
    }

    @Override
    public Path fetch(String location, String version) {
        return file(location);
    }

    @Override
    public Path fetchListed(StoredFile listed) throws IOException {
        StoredFile file = find(listed.location()).orElseThrow(ChangedFileException::deleted);
        if (!listed.etag().equals(file.etag())) {
            throw ChangedFileException.overwritten();
        }
        return file(listed.location());
    }

    @Override
    public Path draft(String folder) throws IOException {
        return create(folder(folder)).resolve(DRAFT + UUID.randomUUID());
    }

    @Override
    public void publish(Path file, String location) throws IOException {
        Path target = file(location);
        Path folder = create(Objects.requireNonNull(target.getParent()));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
        sync(folder);
    }

    @Override
    public Optional<byte[]> read(String location) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(file(location)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean create(String location, byte[] content) throws IOException {
        Path draft = draft(Urls.parent(location));
        try {
            Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            // A rename would replace the file of whoever came first. A link does not.
            Files.createLink(file(location), draft);
            sync(folder(Urls.parent(location)));
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } finally {
            Folders.discard(draft);
        }
    }

    @Override
    public void delete(String location) throws IOException {
        Path path = file(location);
        if (name(path).startsWith(DRAFT)) {
            Folders.discard(path);
        }
        Files.deleteIfExists(path);
    }

    @Override
    public List<String> drafts(String folder) throws IOException {
        return children(folder(folder)).stream()
                .filter(child -> name(child).startsWith(DRAFT))
                .map(Urls::of)
                .toList();
    }

    @Override
    public void prune(String folder) throws IOException {
        Path path = folder(folder);
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : children(path)) {
                prune(Urls.of(child));
            }
            if (children(path).isEmpty()) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Makes a folder whose name, and whose parents' names, survive a crash. */
    private static Path create(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            create(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
        return folder;
    }

    private static void sync(Path folder) throws IOException {
        // Windows cannot open a folder, and has no need to.
        if (File.separatorChar == '/') {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }

    private static StoredFile describe(String location, BasicFileAttributes attributes) {
        String etag = Long.toHexString(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)) + "-"
                + Long.toHexString(attributes.size());
        return new StoredFile(
                location, attributes.size(), etag, attributes.lastModifiedTime().toInstant());
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    private final class Listing extends SimpleFileVisitor<Path> {
        private final List<StoredFile> files = new ArrayList<>();

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return name(folder).startsWith(DRAFT) || !allows(folder)
                    ? FileVisitResult.SKIP_SUBTREE
                    : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // The folder has been checked already, so only a symbolic link needs a check of its own.
            if (attributes.isRegularFile()
                    && !name(file).startsWith(DRAFT)
                    && (confinement == null || !Files.isSymbolicLink(file) || allows(file))) {
                files.add(describe(Urls.of(file), attributes));
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            if (failure instanceof NoSuchFileException || failure instanceof FileSystemLoopException || !allows(file)) {
                return FileVisitResult.CONTINUE;
            }
            throw failure;
        }
    }
}
