package dev.firn.external.internal.read.record;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.IOException;
import java.util.Optional;

/** A place where a file breaks the rules of its format: in one record, or so that the rest cannot be read. */
public final class MalformedFileException extends IOException {
    private static final long serialVersionUID = 1;

    private final transient RecordError problem;
    private final boolean endsFile;

    private MalformedFileException(RecordError problem, boolean endsFile) {
        super(problem.text());
        this.problem = problem;
        this.endsFile = endsFile;
    }

    /** Returns the failure of one record. The reader has moved past it, and can go on. */
    public static MalformedFileException ofRecord(String problem, Records.Spot spot, String remedy) {
        return new MalformedFileException(
                new RecordError(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.of(spot), "", 0), false);
    }

    public static MalformedFileException ofFile(String problem, Records.Spot spot, String remedy) {
        return new MalformedFileException(
                new RecordError(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.of(spot), "", 0), true);
    }

    /** Returns the failure of a whole file that has no lines. */
    public static MalformedFileException ofFile(String problem, String remedy) {
        return new MalformedFileException(
                new RecordError(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.empty(), "", 0), true);
    }

    static MalformedFileException ofRecord(String problem, String remedy) {
        return new MalformedFileException(
                new RecordError(ErrorCode.MALFORMED_DATA, problem, remedy, Optional.empty(), "", 0), false);
    }

    /** Returns the failure of a value that does not fit its column. */
    public static MalformedFileException ofValue(
            String problem, Optional<Records.Spot> spot, String column, String remedy) {
        return new MalformedFileException(
                new RecordError(ErrorCode.INVALID_CAST, problem, remedy, spot, column, 0), false);
    }

    public static MalformedFileException tooLong(Records.Spot spot, String remedy) {
        return ofFile("the record is longer than 128 MB", spot, remedy);
    }

    public RecordError problem() {
        return problem;
    }

    public boolean endsFile() {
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
