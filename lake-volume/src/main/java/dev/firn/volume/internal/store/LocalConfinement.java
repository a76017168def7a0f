package dev.firn.volume.internal.store;

import dev.firn.volume.spi.location.Urls;
import java.nio.file.Path;
import java.util.List;

/** The part of the local file system that a stage may reach, as it is once symbolic links have been followed. */
public final class LocalConfinement {
    private final Path root;
    private final List<Path> allowed;
    private final List<Path> blocked;

    /**
     * Takes the locations of folders, each of which may itself be reached through links.
     *
     * @param allowed if there are any, a path must lie in one of them as well as in the root
     */
    public LocalConfinement(String root, List<String> allowed, List<String> blocked) {
        this.root = Urls.realPath(Urls.path(root));
        this.allowed = real(allowed);
        this.blocked = real(blocked);
    }

    /** Tells whether a path leads to a place inside. It need not exist. */
    boolean allows(Path path) {
        Path real = Urls.realPath(path);
        return real.startsWith(root)
                && (allowed.isEmpty() || allowed.stream().anyMatch(real::startsWith))
                && blocked.stream().noneMatch(real::startsWith);
    }

    private static List<Path> real(List<String> locations) {
        return locations.stream()
                .map(location -> Urls.realPath(Urls.path(location)))
                .toList();
    }
}
