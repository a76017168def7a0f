package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.volume.internal.StoredFile;
import dev.firn.volume.internal.Volume;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The files of internal stages. Each has a folder in the default volume, named by the id of its stage or table. */
final class InternalStages {
    private static final String FOLDER = "_stages/";
    private static final String USER = "~";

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
            afterCommit(context, () -> empty(volume, stage.id()));
        }
    }

    /**
     * Once the transaction has committed, deletes the folders whose stage or table is gone for good, as a temporary one is
     * with its session. Recent files stay: they may be those of a lakehouse that this one is a copy of.
     */
    static void sweep(StatementContext context) {
        Volume volume = volume(context);
        Instant horizon = context.now().minus(Duration.ofDays(1));
        afterCommit(context, () -> {
            String root = volume.resolve(FOLDER);
            Map<String, Boolean> idle = new HashMap<>();
            volume.list(root)
                    .forEach(file -> idle.merge(
                            file.location().substring(root.length()).split("/", 2)[0],
                            file.modified().isBefore(horizon),
                            Boolean::logicalAnd));
            idle.entrySet()
                    .removeIf(folder -> !folder.getValue() || folder.getKey().startsWith(USER));
            context.engine()
                    .catalog()
                    .autocommit(
                            Kinds.SYSADMIN,
                            later -> idle.keySet().stream()
                                    .filter(id -> later.objects().byId(id).isEmpty()
                                            && later.objects()
                                                    .dropped()
                                                    .byId(id)
                                                    .filter(dropped ->
                                                            dropped.keptUntil().isAfter(horizon))
                                                    .isEmpty())
                                    .toList())
                    .forEach(id -> empty(volume, id));
        });
    }

    private static void afterCommit(StatementContext context, Runnable deletion) {
        context.transaction().afterCommit(() -> {
            try {
                deletion.run();
            } catch (FirnException e) {
                System.getLogger(InternalStages.class.getName())
                        .log(System.Logger.Level.WARNING, "The files of a dropped stage could not be deleted", e);
            }
        });
    }

    private static void empty(Volume volume, String ownerId) {
        String folder = volume.resolve(FOLDER + ownerId + "/");
        volume.delete(volume.list(folder).stream().map(StoredFile::location).toList());
        volume.prune(folder);
    }
}
