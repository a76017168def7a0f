package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.IOException;
import java.util.Optional;

/** A place where a file breaks the rules of its format: in one record, or so that the rest cannot be read. */
final class MalformedFileException extends IOException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;
    private final boolean endsFile;

    private MalformedFileException(Problem problem, boolean endsFile) {
        super(problem.text());
        this.problem = problem;
        this.endsFile = endsFile;
    }

    /** The reader stands after the record. */
    static MalformedFileException ofRecord(String problem, Records.Spot spot, String remedy) {
        return new MalformedFileException(
                new Problem(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.of(spot), "", 0), false);
    }

    static MalformedFileException ofFile(String problem, Records.Spot spot, String remedy) {
        return new MalformedFileException(
                new Problem(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.of(spot), "", 0), true);
    }

    /** For a file without lines. */
    static MalformedFileException ofFile(String problem, String remedy) {
        return new MalformedFileException(
                new Problem(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.empty(), "", 0), true);
    }

    static MalformedFileException ofRecord(String problem, String remedy) {
        return new MalformedFileException(
                new Problem(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.empty(), "", 0), false);
    }

    /** For a value that cannot be taken for its column. */
    static MalformedFileException ofValue(String problem, Optional<Records.Spot> spot, String column, String remedy) {
        return new MalformedFileException(new Problem(ErrorCode.INVALID_CAST, problem, remedy, spot, column, 0), false);
    }

    static MalformedFileException tooLong(Records.Spot spot, String remedy) {
        return ofFile("the record is longer than 128 MB", spot, remedy);
    }

    Problem problem() {
        return problem;
    }

    boolean endsFile() {
        return endsFile;
    }

    FirnException in(String file) {
        String where = problem.spot()
                .map(spot -> " at line " + spot.line() + ", column " + spot.column())
                .orElse("");
        return ErrorCode.MALFORMED_DATA
                .error("File " + file + " is malformed" + where + ": " + problem.text())
                .on(file)
                .withRemedy(problem.remedy())
                .withRemedy("Correct the file, or check the file format.");
    }
}
