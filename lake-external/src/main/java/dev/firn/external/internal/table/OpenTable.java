package dev.firn.external.internal.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.statement.spi.StatementContext;

/** An external table with all that its definition refers to, as one statement sees it. */
record OpenTable(CatalogObject<ExternalTableDefinition> object, StageFiles files, Formulas formulas) {
    static OpenTable of(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        return new OpenTable(
                object,
                object.definition().location().open(object.name(), context),
                Formulas.of(object.name(), object.definition().columns(), context));
    }

    ExternalTableDefinition definition() {
        return object.definition();
    }
}
