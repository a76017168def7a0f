package dev.firn.volume.spi.file;

import org.apache.iceberg.io.InputFile;

/** A file of a volume, which may be read from a copy in the cache. */
public interface CachedInput extends InputFile {
    /** Drops that copy, so that the next read is of the file itself. */
    void evict();
}
