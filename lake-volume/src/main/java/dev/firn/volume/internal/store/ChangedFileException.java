package dev.firn.volume.internal.store;

import java.io.IOException;

/** A file is no longer as it was listed. The message completes the sentence "File X ...". */
public final class ChangedFileException extends IOException {
    private static final long serialVersionUID = 1;

    private ChangedFileException(String message) {
        super(message);
    }

    static ChangedFileException overwritten() {
        return new ChangedFileException("has changed since it was listed");
    }

    static ChangedFileException deleted() {
        return new ChangedFileException("no longer exists");
    }
}
