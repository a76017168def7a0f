package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.access.ProcessAccess;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE STAGE stores.
 *
 * @param external where its files are; an internal stage has a folder in the default volume
 * @param format for statements on the stage that give none
 * @param directory whether DIRECTORY(@stage) may list it
 */
public record StageDefinition(
        Optional<StorageLocation> external,
        Optional<ObjectLink> integration,
        Optional<FormatChoice> format,
        boolean directory) {
    public static final ObjectKind<StageDefinition> KIND = ObjectKind.of(
                    "STAGE", ObjectKind.Level.SCHEMA, StageDefinition.class)
            .granting(Privilege.USAGE, Privilege.READ, Privilege.WRITE)
            .with(ObjectKind.Flag.SHARED_WITH_COPIES)
            .listedAt(100);

    /** Returns the named stage that {@code @name} stands for. */
    public static CatalogObject<StageDefinition> require(StageReference reference, StatementContext context) {
        if (reference.isOfUser() || reference.table().isPresent()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error("A user stage or a table stage cannot stand here")
                    .at(reference.position())
                    .withRemedy("Use a named stage.");
        }
        return context.require(KIND, reference.stage());
    }

    /** Returns the location of a stage that must be external. */
    public StorageLocation location() {
        return external.orElseThrow(() -> ErrorCode.WRONG_OBJECT_KIND
                .error("This needs an external stage")
                .withRemedy("Use a stage with a URL."));
    }

    /** Fails unless the session may make a stage that points where this one does. */
    public void authorize(StatementContext context) {
        ProcessAccess process = context.rights().process();
        if (integration.isEmpty()) {
            external.ifPresent(process::requireLocation);
        } else if (location().endpoint() != null) {
            // An integration lends the process's keys for its locations, and not for any server that has their names.
            process.requireCredentials();
        }
    }

    /** Returns the files of a stage that must be external, as far as its integration allows them now. */
    public StageFiles open(StatementContext context) {
        Optional<CatalogObject<StorageIntegration>> bounds =
                integration.map(link -> link.follow(StorageIntegration.KIND, context.objects()));
        StorageLocation reached = bounds.map(object -> StorageIntegration.admit(object, location()))
                .orElse(location());
        Volume volume = context.engine().catalog().volumes().open(reached);
        return StageFiles.external(
                volume.confined(
                        volume.root(),
                        bounds.map(object -> object.definition().allowedFolders())
                                .orElse(List.of()),
                        bounds.map(object -> object.definition().blocked()).orElse(List.of())),
                bounds.map(object -> object.definition().blockedBelow(reached)).orElse(List.of()));
    }
}
