package dev.firn.engine.spi.scan;

/** How many files a source has, and how many of them, of what size together, a scan would read. */
public record FileCounts(long total, long kept, long keptBytes) {
    public FileCounts plus(FileCounts other) {
        return new FileCounts(total + other.total, kept + other.kept, keptBytes + other.keptBytes);
    }
}
