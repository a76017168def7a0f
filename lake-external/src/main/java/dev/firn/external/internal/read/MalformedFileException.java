package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.IOException;

/** A place where a file breaks the rules of its format. Lines and columns count from 1. */
final class MalformedFileException extends IOException {
    private static final long serialVersionUID = 1;

    private final long line;
    private final long column;
    private final String remedy;

    MalformedFileException(String problem, long line, long column, String remedy) {
        super(problem);
        this.line = line;
        this.column = column;
        this.remedy = remedy;
    }

    FirnException in(String file) {
        return ErrorCode.MALFORMED_DATA
                .error("File " + file + " is malformed at line " + line + ", column " + column + ": " + getMessage())
                .on(file)
                .withRemedy(remedy)
                .withRemedy("Correct the file, or check the file format.");
    }
}
