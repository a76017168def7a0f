package dev.firn.dml;

/** The size at which a writer starts a new data file, and towards which upkeep compacts. */
public enum TargetFileSize {
    MB_16(16),
    MB_32(32),
    MB_64(64),
    /** The default, which SQL also calls AUTO. */
    MB_128(128);

    private final int megabytes;

    TargetFileSize(int megabytes) {
        this.megabytes = megabytes;
    }

    /** Returns the size in bytes. */
    public long bytes() {
        return (long) megabytes << 20;
    }
}
