package dev.firn.external.internal.table;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.external.internal.stage.StageFiles;

/** An external table with all that its definition refers to, as one statement sees it. */
record OpenTable(CatalogObject<TableDefinition> object, StageFiles files, Formulas formulas) {
    static OpenTable of(CatalogObject<TableDefinition> object, StatementContext context) {
        return new OpenTable(
                object,
                object.definition().location().open(object.name(), context),
                Formulas.of(object.name(), object.definition().columns(), context));
    }

    TableDefinition definition() {
        return object.definition();
    }
}
