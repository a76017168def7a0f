package dev.firn.external.internal.format;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.FileFormats;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The named file formats as one session reaches them. */
final class SessionFileFormats extends SessionObjects<FileFormatDefinition, FileFormatSpec, FileFormatSpec>
        implements FileFormats {
    SessionFileFormats(StatementRunner runner) {
        super(new FileFormatService(), runner);
    }

    @Override
    protected FileFormatSpec handle(CatalogObject<FileFormatDefinition> format, StatementContext context) {
        return spec(format, context);
    }
}
