package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.StageFolders;
import dev.firn.catalog.spi.ownership.StageFolders.Folder;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of internal stages. Each has a {@linkplain StageFolders folder} in the default volume of its first file. */
final class InternalStages {
    private static final Logger LOG = LoggerFactory.getLogger(InternalStages.class);

    private InternalStages() {}

    /** Returns the files of a named stage, or of a table's. */
    static StageFiles of(CatalogObject<?> owner, StatementContext context) {
        String shown = owner.is(StageDefinition.KIND) ? owner.name().last().toLowerCase(Locale.ROOT) + "/" : "";
        return open(owner.id(), shown, context);
    }

    /** Returns the files of the user's stage. All tasks run as one user, so in a task each owning role has its own. */
    static StageFiles ofUser(StatementContext context) {
        String user = context.session().environment(context.now()).context().getOrDefault("CURRENT_USER", "");
        Actor caller = context.session().caller();
        boolean ofRole = caller.source() == Actor.Source.ROLE && !caller.role().equals(Kinds.ACCOUNTADMIN);
        return open(StageFolders.USER + encoded(user) + (ofRole ? "@" + encoded(caller.role()) : ""), "", context);
    }

    private static String encoded(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8);
    }

    private static StageFiles open(String key, String shown, StatementContext context) {
        StageFolders folders = folders(context.transaction());
        Folder folder = folders.find(key)
                .orElseGet(() -> folders.unused(
                        key,
                        context.objects()
                                .require(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME)
                                .definition()
                                .active(),
                        context.now()));
        return StageFiles.internal(volume(folder, context), folder, shown);
    }

    static StageFolders folders(Transaction transaction) {
        return new StageFolders(transaction.staging());
    }

    private static Volume volume(Folder folder, StatementContext context) {
        return context.engine().catalog().volumes().open(folder.volume());
    }

    /** Returns the proof that files are in a stage's folder, and that the folder is this lakehouse's. */
    static DeletionProof ownership(Folder folder, StatementContext context) {
        return LakehouseIdentity.of(context.transaction().staging())
                .ownership(folder.owner())
                .and(DeletionProof.within(volume(folder, context).resolve(folder.path())));
    }

    /** Deletes the files of an internal stage once its drop has committed, unless there is a {@link #reasonToKeep} them. */
    static void discard(CatalogObject<StageDefinition> stage, StatementContext context) {
        folders(context.transaction()).find(stage.id()).ifPresent(folder -> discard(folder, context));
    }

    /** Returns why the files of a stage would outlast it, as they do when another lakehouse owns their folder. */
    static Optional<String> reasonToKeep(CatalogObject<StageDefinition> stage, StatementContext context) {
        return folders(context.transaction())
                .find(stage.id())
                .flatMap(folder ->
                        ownership(folder, context).doubt(volume(folder, context).resolve(folder.path())));
    }

    /** Discards the folders whose stage or table is gone for good, as a temporary one is with its session. */
    static void sweep(StatementContext context) {
        Transaction transaction = context.transaction();
        Instant now = context.now();
        for (Folder folder : folders(transaction).all()) {
            if (!folder.key().startsWith(StageFolders.USER)
                    && OrphanGracePeriod.hasPassed(folder.since(), now)
                    && transaction.objects().byId(folder.key()).isEmpty()
                    && transaction.objects().dropped().byId(folder.key()).stream()
                            .allMatch(dropped -> OrphanGracePeriod.hasPassed(dropped.keptUntil(), now))) {
                discard(folder, context);
            }
        }
    }

    /** Deletes a folder's files after the commit. Its record goes last, so that a later sweep finishes after a failure. */
    private static void discard(Folder folder, StatementContext context) {
        Volume volume = volume(folder, context);
        String root = volume.resolve(folder.path());
        DeletionProof ownership = ownership(folder, context);
        if (ownership.doubt(root).isEmpty()) {
            context.transaction().afterCommit(() -> {
                try {
                    Volume inside = volume.confined(root, List.of(), List.of());
                    DeletionGuard.delete(
                            volume,
                            inside.list(root).stream().map(StoredFile::location).toList(),
                            ownership);
                    volume.prune(root);
                    context.engine().catalog().autocommit(Kinds.SYSADMIN, later -> {
                        folders(later).forget(folder);
                        return true;
                    });
                } catch (FirnException e) {
                    LOG.warn("The files of a dropped stage could not be deleted", e);
                }
            });
        }
    }
}
