package dev.firn.volume.spi.file;

/**
 * One access to a volume. A read is reported whether or not the cache answers it.
 *
 * @param location the file, or the prefix that is listed
 */
public record FileOperation(Kind kind, String location) {
    /** What is done to the file. */
    public enum Kind {
        /** Its bytes are read, or it is handed to the engine. */
        READ,
        /** It is created or replaced. */
        WRITE,
        /** Its existence or size is asked for. */
        STAT,
        LIST,
        DELETE
    }
}
