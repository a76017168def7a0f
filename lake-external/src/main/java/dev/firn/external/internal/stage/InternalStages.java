package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.volume.internal.StoredFile;
import dev.firn.volume.internal.Volume;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The files of internal stages. Each has a folder in the default volume, named by the id of its stage or table. */
final class InternalStages {
    static final String FOLDER = "_stages/";
    static final String USER = "~";

    private InternalStages() {}

    /** Returns the files of a named stage, or of a table's. */
    static StageFiles of(CatalogObject<?> owner, StatementContext context) {
        String shown = owner.is(Stage.KIND) ? owner.name().last().toLowerCase(Locale.ROOT) + "/" : "";
        return StageFiles.internal(volume(context), FOLDER + owner.id() + "/", shown);
    }

    static StageFiles ofUser(StatementContext context) {
        String user = context.session().environment(context.now()).context().getOrDefault("CURRENT_USER", "");
        return StageFiles.internal(
                volume(context), FOLDER + USER + URLEncoder.encode(user, StandardCharsets.UTF_8) + "/", "");
    }

    static Volume volume(StatementContext context) {
        return context.engine()
                .catalog()
                .volumes()
                .open(context.objects()
                        .require(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME)
                        .definition()
                        .active());
    }

    /** Deletes the files of a stage, if it is internal, once its drop has committed. */
    static void discard(CatalogObject<Stage> stage, StatementContext context) {
        if (stage.definition().external().isEmpty()) {
            Volume volume = volume(context);
            context.transaction().afterCommit(() -> {
                try {
                    empty(volume, stage.id());
                } catch (FirnException e) {
                    System.getLogger(InternalStages.class.getName())
                            .log(
                                    System.Logger.Level.WARNING,
                                    "The files of " + stage.name() + " stay until the next sweep",
                                    e);
                }
            });
        }
    }

    static void empty(Volume volume, String ownerId) {
        String folder = volume.resolve(FOLDER + ownerId + "/");
        volume.delete(volume.list(folder).stream().map(StoredFile::location).toList());
        volume.prune(folder);
    }
}
