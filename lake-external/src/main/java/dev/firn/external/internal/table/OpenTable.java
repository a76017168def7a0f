package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.external.internal.stage.Stage;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.sql.internal.parse.Parser;

/** An external table with all that its definition refers to, as one statement sees it. */
record OpenTable(CatalogObject<TableDefinition> object, StageFiles files, Formulas formulas) {

    static OpenTable of(CatalogObject<TableDefinition> object, StatementContext context) {
        TableDefinition.Location location = object.definition().location();
        CatalogObject<Stage> stage = location.stage().follow(Stage.KIND, context.objects());
        if (!stage.definition().location().url().equals(location.stageUrl())) {
            throw ErrorCode.INVALID_STATE
                    .error(stage.title() + " has had another URL since " + object.name() + " was created")
                    .on(object.name())
                    .withRemedy("Create the external table again.");
        }
        Formulas formulas = new Formulas(
                context.with(context.session().beside(object.name())).binder());
        for (TableDefinition.VirtualColumn column : object.definition().columns()) {
            formulas.declare(
                    new Field(column.name(), column.type()), Parser.expression(column.expression()), Position.NONE);
        }
        return new OpenTable(object, stage.definition().open(context), formulas);
    }

    TableDefinition definition() {
        return object.definition();
    }
}
