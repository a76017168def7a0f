package dev.firn.external;

import java.util.List;

/**
 * What became of one file of a load.
 *
 * @param file its URL
 * @param rowsLoaded how many rows it added to the table
 * @param rowsRejected how many of its records were bad, which only ON_ERROR allows
 * @param messages sentences about what was left out, assumed or rejected
 */
public record LoadedFile(String file, Status status, long rowsLoaded, long rowsRejected, List<String> messages) {
    /** How much of a file is in the table. */
    public enum Status {
        /** All of it. */
        LOADED,
        /** Its good records. */
        PARTIALLY_LOADED,
        /** None of it. A later load tries it again. */
        LOAD_FAILED,
        /** Nothing more: it has been loaded before, or is empty. */
        LOAD_SKIPPED
    }

    /** Copies the messages. */
    public LoadedFile {
        messages = List.copyOf(messages);
    }
}
