package dev.firn.external.internal.format;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.FileFormatSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import java.util.Set;

/** Creates and changes named file formats. */
final class FileFormatService implements ObjectService<FileFormatDefinition, FileFormatSpec> {
    @Override
    public ObjectKind<FileFormatDefinition> kind() {
        return FileFormatDefinition.KIND;
    }

    @Override
    public Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT, Lifetime.TEMPORARY);
    }

    @Override
    public void create(Declaration<FileFormatDefinition, FileFormatSpec> declaration) {
        if (!declaration.spec().hasName()) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("A file format needs a name to be stored")
                    .withRemedy("Call name(...) on its spec.");
        }
        declaration.create(new FileFormatDefinition(FormatOptions.format(declaration.spec())));
    }

    @Override
    public void alter(
            CatalogObject<FileFormatDefinition> existing,
            Declaration<FileFormatDefinition, FileFormatSpec> declaration) {
        FileFormat before = existing.definition().format();
        if (before.type() != declaration.spec().type()) {
            throw typeChange(before, declaration.source().option("TYPE"));
        }
        declaration.update(existing, new FileFormatDefinition(FormatOptions.format(declaration.spec(), before)));
    }

    static FirnException typeChange(FileFormat before, Position position) {
        return ErrorCode.INVALID_OPTION
                .error("Option TYPE cannot be altered from " + before.type())
                .at(position)
                .withRemedy("Use CREATE OR REPLACE.");
    }

    @Override
    public FileFormatSpec describe(CatalogObject<FileFormatDefinition> object, StatementContext context) {
        return FormatOptions.spec(object.definition().format())
                .name(object.name().toString());
    }
}
