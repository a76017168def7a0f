package dev.firn.volume.spi.file;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.IOException;

/** A file is not what the metadata that names it describes. The message completes the sentence "File X is damaged: ...". */
public final class DamagedFileException extends IOException {
    private static final long serialVersionUID = 1;

    public DamagedFileException(String message) {
        super(message);
    }

    public DamagedFileException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Fails unless a file has as many bytes, rows or other units as were recorded for it. */
    public static void requireCount(String unit, long found, long recorded) throws DamagedFileException {
        if (found != recorded) {
            throw new DamagedFileException("it has " + found + " " + unit + ", and should have " + recorded);
        }
    }

    /** Returns the failure of a file that is whole, but is not the one that was written at its location. */
    public static DamagedFileException replaced() {
        return new DamagedFileException("another file has taken its place");
    }

    /** Returns this failure as an error for users, about the file at a location. The caller adds the cause. */
    public FirnException at(String location) {
        return ErrorCode.STORAGE_FAILURE
                .error("File " + location + " is damaged: " + getMessage())
                .on(location)
                .withRemedy("Restore it from a backup, or from an earlier version in the bucket.");
    }
}
