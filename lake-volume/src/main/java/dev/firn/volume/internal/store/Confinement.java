package dev.firn.volume.internal.store;

import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The part of the local file system that a stage may reach, as it is once symbolic links have been followed. */
public final class Confinement {
    private final Path root;
    private final List<Path> allowed;
    private final List<Path> blocked;

    /**
     * Takes the locations of folders, each of which may itself be reached through links.
     *
     * @param allowed if there are any, a path must lie in one of them as well as in the root
     */
    public Confinement(String root, List<String> allowed, List<String> blocked) {
        this.root = real(Urls.path(root));
        this.allowed = real(allowed);
        this.blocked = real(blocked);
    }

    /** Tells whether a path leads to a place inside. It need not exist. */
    boolean allows(Path path) {
        Path real = real(path);
        return real.startsWith(root)
                && (allowed.isEmpty() || allowed.stream().anyMatch(real::startsWith))
                && blocked.stream().noneMatch(real::startsWith);
    }

    private static List<Path> real(List<String> locations) {
        return locations.stream().map(location -> real(Urls.path(location))).toList();
    }

    /** Resolves as much of a path as there is. What cannot be resolved cannot be opened either. */
    public static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : real(parent).resolve(path.getFileName()).normalize();
        }
    }
}
