package dev.firn.external.internal.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.statement.spi.StatementContext;

/** An external table with the files, the format and the columns that its definition stands for in one statement. */
record OpenExternalTable(
        CatalogObject<ExternalTableDefinition> object, StageFiles files, FileFormat format, BoundColumns columns) {
    static OpenExternalTable of(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        return of(object, object.definition().format().resolve(context.objects()), context);
    }

    /** Opens a table whose files are only listed, which does not need its named format to exist. */
    static OpenExternalTable forListing(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        return of(object, FormatOptions.defaults(FileFormatSpec.Type.JSON), context);
    }

    private static OpenExternalTable of(
            CatalogObject<ExternalTableDefinition> object, FileFormat format, StatementContext context) {
        return new OpenExternalTable(
                object,
                object.definition().location().open(object.name(), context),
                format,
                BoundColumns.of(object.name(), object.definition().columns(), format, context));
    }

    ExternalTableDefinition definition() {
        return object.definition();
    }
}
