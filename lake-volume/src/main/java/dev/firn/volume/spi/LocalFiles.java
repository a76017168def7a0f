package dev.firn.volume.spi;

import java.nio.file.Path;
import java.util.List;

/** Files on the local disk, which stay there until this is closed. They must not be written to. */
public final class LocalFiles implements HeldFiles {
    private final List<Path> paths;
    private final CachedCopies copies;

    LocalFiles(List<Path> paths, CachedCopies copies) {
        this.paths = List.copyOf(paths);
        this.copies = copies;
    }

    /** Returns the absolute paths, in the order that the files were asked for. */
    public List<Path> paths() {
        return paths;
    }

    @Override
    public CachedCopies copies() {
        return copies;
    }
}
