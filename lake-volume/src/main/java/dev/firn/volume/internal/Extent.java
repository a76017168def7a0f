package dev.firn.volume.internal;

/** A stretch of a file's bytes. */
public record Extent(long offset, long length) {
    public long end() {
        return offset + length;
    }
}
