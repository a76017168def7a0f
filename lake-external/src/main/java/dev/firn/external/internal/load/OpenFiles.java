package dev.firn.external.internal.load;

import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells which local files a program has open for writing, as of the first question. Linux shows that for the processes
 * that this one may see; a file that any other writes is taken for closed.
 */
public final class OpenFiles {
    /** What is said of a file that is {@linkplain #isUnfinished unfinished}. */
    public static final String UNFINISHED = "File is still being written.";

    private @Nullable Map<Path, List<Path>> descriptors;

    /** Tells whether a file is open for writing, and may end within a record. */
    public boolean isUnfinished(StoredFile file) {
        return isOpen(file) && !LocalContent.endsLine(file, file.size());
    }

    boolean isOpen(StoredFile file) {
        if (!LocalContent.isLocal(file)) {
            return false;
        }
        Path path = Urls.path(file.location());
        return descriptors().getOrDefault(path.getFileName(), List.of()).stream()
                .anyMatch(descriptor -> writes(descriptor, path));
    }

    /** A descriptor is a link whose permissions are those that its file was opened with. */
    private static boolean writes(Path descriptor, Path file) {
        try {
            return Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                            .contains(PosixFilePermission.OWNER_WRITE)
                    && Files.isSameFile(descriptor, file);
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns the open file descriptors of all processes, by the last part of their files' names. */
    private Map<Path, List<Path>> descriptors() {
        if (descriptors == null) {
            descriptors = new HashMap<>();
            for (Path process : children(Path.of("/proc"))) {
                if (Character.isDigit(String.valueOf(process.getFileName()).charAt(0))) {
                    add(children(process.resolve("fd")), descriptors);
                }
            }
        }
        return descriptors;
    }

    private static void add(List<Path> some, Map<Path, List<Path>> byName) {
        for (Path descriptor : some) {
            try {
                byName.computeIfAbsent(Files.readSymbolicLink(descriptor).getFileName(), name -> new ArrayList<>())
                        .add(descriptor);
            } catch (IOException e) {
                // It has been closed since.
            }
        }
    }

    private static List<Path> children(Path folder) {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            listing.forEach(children::add);
        } catch (IOException | DirectoryIteratorException e) {
            // The system has no such folder, or the process has ended or is another user's.
        }
        return children;
    }
}
