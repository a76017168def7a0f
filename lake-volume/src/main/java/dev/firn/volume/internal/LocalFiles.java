package dev.firn.volume.internal;

import java.nio.file.Path;
import java.util.List;

/** Files on the local disk, which stay there until this is closed. They must not be written to. */
public final class LocalFiles implements AutoCloseable {
    private final List<Path> paths;
    private final Runnable release;

    LocalFiles(List<Path> paths, Runnable release) {
        this.paths = List.copyOf(paths);
        this.release = release;
    }

    /** Returns the absolute paths, in the order that the files were asked for. */
    public List<Path> paths() {
        return paths;
    }

    @Override
    public void close() {
        release.run();
    }
}
