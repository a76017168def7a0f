package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;

/**
 * A record that was not loaded. In a file without lines, the line is the record's number and the character is 0.
 *
 * @param column empty if the record is malformed
 * @param record the start of its text
 */
public record Rejection(
        String file,
        long rowNumber,
        long startLine,
        long line,
        long character,
        String column,
        ErrorCode code,
        String problem,
        String remedy,
        String record) {
    /** Returns the error that fails a statement for this record. */
    public FirnException error() {
        String where = character == 0 ? "record " + rowNumber : "line " + line + ", column " + character;
        String text = column.isEmpty()
                ? "File " + file + " is malformed at " + where + ": " + problem
                : problem + ", for column " + Name.quote(column) + ", in file " + file + " at " + where;
        return code.error(text)
                .on(file)
                .withRemedy(remedy)
                .withRemedy("Correct the file, or set ON_ERROR = CONTINUE to leave such records out.");
    }

    /** Returns the problem and its remedy, as sentences. */
    public String message() {
        return Character.toUpperCase(problem.charAt(0))
                + problem.substring(1)
                + (remedy.isEmpty() ? "" : ". " + remedy);
    }
}
