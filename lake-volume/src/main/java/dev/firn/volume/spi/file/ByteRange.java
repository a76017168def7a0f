package dev.firn.volume.spi.file;

/** A range of a file's bytes. */
public record ByteRange(long offset, long length) {
    public long end() {
        return offset + length;
    }
}
