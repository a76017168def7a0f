package dev.firn.external.internal.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.table.ExternalTableDefinition.Location;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.StatementContext;

/**
 * Clones an external table with its schema or database. The clone's registry starts as the original's and is then its own.
 * It reads the clones of its stage and its format, where those were cloned too.
 */
final class ExternalTableCloner implements Cloner {
    /** SELECT is not enough: the clone's owner could alter it to read other files, and would have any keys that it holds. */
    @Override
    public boolean isCloned(CatalogObject<?> object, StatementContext context) {
        Location location = context.objects()
                .as(ExternalTableDefinition.KIND, object)
                .definition()
                .location();
        return context.rights().has(object, Privilege.OWNERSHIP)
                || location.stage()
                        .flatMap(link -> link.find(StageDefinition.KIND, context.objects()))
                        .filter(stage -> context.rights().has(stage, Privilege.USAGE))
                        .isPresent();
    }

    @Override
    public boolean storesRows() {
        return false;
    }

    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        CatalogObject<ExternalTableDefinition> clone = context.objects().as(ExternalTableDefinition.KIND, copy);
        ExternalTableDefinition table = clone.definition();
        Location location = table.location();
        location.unnamedStage().ifPresent(stage -> stage.authorize(context));
        Location own = new Location(
                location.stage().map(link -> link.inClone(StageDefinition.KIND, all, context.objects())),
                location.unnamedStage(),
                location.stageUrl(),
                location.folder());
        context.objects()
                .update(clone.withDefinition(table.reading(own, table.format().inClone(all, context.objects()))));
    }
}
