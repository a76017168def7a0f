package dev.firn.external.internal.read.record;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A staged file on the local disk.
 *
 * @param row the file as it is listed, starting with the {@link ListingColumns}
 */
public record LocalCopy(Path path, Row row) {
    public String name() {
        return ListingColumns.name(row);
    }

    public FirnException failure(IOException cause) {
        return cause instanceof MalformedFileException malformed
                ? malformed.in(name())
                : ErrorCode.STORAGE_FAILURE
                        .error("Cannot read file " + name())
                        .on(name())
                        .withRemedy("Check that it is still there, and that this process may read it.")
                        .causedBy(cause);
    }
}
