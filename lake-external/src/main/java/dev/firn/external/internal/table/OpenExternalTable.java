package dev.firn.external.internal.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.statement.spi.StatementContext;

/** An external table with all that its definition refers to, as one statement sees it. */
record OpenExternalTable(CatalogObject<ExternalTableDefinition> object, StageFiles files, BoundColumns formulas) {
    static OpenExternalTable of(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        return new OpenExternalTable(
                object,
                object.definition().location().open(object.name(), context),
                BoundColumns.of(object.name(), object.definition().columns(), context));
    }

    ExternalTableDefinition definition() {
        return object.definition();
    }
}
