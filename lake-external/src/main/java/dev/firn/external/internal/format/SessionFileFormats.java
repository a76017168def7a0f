package dev.firn.external.internal.format;

import dev.firn.external.FileFormatSpec;
import dev.firn.external.FileFormats;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The named file formats as one session reaches them. */
final class SessionFileFormats extends SessionObjects.OfSpecs<FileFormatDefinition, FileFormatSpec>
        implements FileFormats {
    SessionFileFormats(StatementRunner runner) {
        super(new FileFormatService(), runner);
    }
}
