package dev.firn.external.internal.read;

import dev.firn.api.Row;
import java.nio.file.Path;

/**
 * A staged file on the local disk.
 *
 * @param row the file as it is listed, starting with the {@link FileColumns}
 */
record LocalCopy(Path path, Row row) {
    String name() {
        return FileColumns.name(row);
    }
}
