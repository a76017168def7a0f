package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.sql.internal.syntax.StageReference;
import dev.firn.volume.StorageLocation;
import java.util.Optional;

/**
 * What CREATE STAGE stores.
 *
 * @param format for queries on the stage that give none
 */
public record Stage(StorageLocation location, Optional<FormatChoice> format) {
    public static final ObjectKind<Stage> KIND = ObjectKind.of("STAGE", ObjectKind.Level.SCHEMA, Stage.class);

    /** Returns the stage that {@code @name} stands for. */
    public static CatalogObject<Stage> require(StageReference reference, StatementContext context) {
        String name = reference.stage().name().last();
        if (name.equals("~") || name.startsWith("%")) {
            throw ErrorCode.UNSUPPORTED
                    .error("User and table stages are not supported")
                    .at(reference.position())
                    .withRemedy("Create a stage with a URL.");
        }
        return context.require(KIND, reference.stage());
    }

    /** Returns the stage's files. */
    public StageFiles open(StatementContext context) {
        return new StageFiles(context.engine().catalog().volumes().open(location));
    }
}
