package dev.firn.volume.spi;

/** Files on the local disk that a statement reads. */
public interface HeldFiles extends AutoCloseable {
    /** Returns those of the files that are copies in the cache. */
    CachedCopies copies();

    @Override
    default void close() {
        copies().close();
    }
}
