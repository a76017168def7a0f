package dev.firn.volume.spi.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A folder for one owner's temporary files, beside those of other processes. The owner holds a lock on a file next to
 * it, so the folder of a process that died is known as such, and the next owner to arrive removes it.
 */
public final class PrivateFolder implements AutoCloseable {
    private static final String LOCK = ".lock";

    /**
     * The lock files of this process. It must never open one again, because closing any channel to a file drops the
     * lock.
     */
    private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

    private final Path parent;
    private final Path path;
    private FileChannel lock;
    private long losses;

    private PrivateFolder(Path parent) throws IOException {
        this.parent = parent;
        this.path = parent.resolve(UUID.randomUUID().toString());
        OWN.add(path.getFileName() + LOCK);
        this.lock = create(parent, path);
    }

    /** Makes a new folder in this parent. */
    public static PrivateFolder in(Path parent) throws IOException {
        return new PrivateFolder(parent);
    }

    private static synchronized FileChannel create(Path parent, Path path) throws IOException {
        Files.createDirectories(parent);
        removeAbandoned(parent);
        while (true) {
            FileChannel lock = FileChannel.open(lockOf(path), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                // Another process may have taken the new file for an abandoned one before it was locked.
                if (lock.tryLock() != null && Files.exists(lockOf(path))) {
                    Folders.createForOwner(path);
                    return lock;
                }
            } catch (IOException e) {
                lock.close();
                throw e;
            }
            lock.close();
        }
    }

    /** Returns the folder, which is made again, at the same path, if someone has cleared it away. */
    public synchronized Path path() throws IOException {
        if (isLost()) {
            lock.close();
            lock = create(parent, path);
            losses++;
        }
        return path;
    }

    public Path parent() {
        return parent;
    }

    /** Returns how often the folder has been cleared away. */
    public synchronized long losses() {
        return losses + (isLost() ? 1 : 0);
    }

    private boolean isLost() {
        return !lock.isOpen() || !Files.exists(lockOf(path)) || !Files.isDirectory(path);
    }

    @Override
    public synchronized void close() throws IOException {
        Folders.discard(path);
        Folders.discard(lockOf(path));
        lock.close();
        OWN.remove(path.getFileName() + LOCK);
    }

    private static void removeAbandoned(Path parent) throws IOException {
        try (DirectoryStream<Path> locks = Files.newDirectoryStream(parent, "*-*-*-*-*" + LOCK)) {
            for (Path file : locks) {
                String name = String.valueOf(file.getFileName());
                if (!OWN.contains(name)) {
                    removeIfUnlocked(file, parent.resolve(name.substring(0, name.length() - LOCK.length())));
                }
            }
        }
    }

    private static void removeIfUnlocked(Path lockFile, Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.WRITE);
                FileLock taken = channel.tryLock()) {
            if (taken != null) {
                Folders.discard(folder);
                Folders.discard(lockFile);
            }
        } catch (NoSuchFileException e) {
            // Its owner has just removed it.
        }
    }

    private static Path lockOf(Path folder) {
        return folder.resolveSibling(folder.getFileName() + LOCK);
    }
}
