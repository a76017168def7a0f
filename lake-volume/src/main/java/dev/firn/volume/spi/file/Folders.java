package dev.firn.volume.spi.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes folders for, and clears away, temporary files. */
public final class Folders {
    private static final Logger LOG = LoggerFactory.getLogger(Folders.class);

    private Folders() {}

    /** Makes a folder that other users of the machine cannot read, because it will hold data that needs credentials. */
    public static Path createForOwner(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            return path;
        }
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
                ? Files.createDirectories(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectories(path);
    }

    /** Returns the free bytes on a folder's disk, or a very large number if the file system does not report them. */
    public static long freeBytes(Path folder) {
        long free = folder.toFile().getUsableSpace();
        return free > 0 || folder.toFile().getTotalSpace() > 0 ? free : Long.MAX_VALUE / 2;
    }

    /**
     * Deletes a file, or a folder and its content. Failures are only logged: leftover files must not fail a statement.
     */
    public static void discard(Path path) {
        if (path.toFile().delete() || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> all = Files.walk(path)) {
            for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(each);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("Cannot remove {}", path, e);
        }
    }
}
