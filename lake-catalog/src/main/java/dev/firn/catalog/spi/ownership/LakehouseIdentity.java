package dev.firn.catalog.spi.ownership;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.StoredObjects;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.volume.spi.DeletionProof;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * What tells a lakehouse from its copies. Each folder records the id of its owner, which alone deletes there. A
 * metastore that is opened at another {@link MetastoreSite} gets a new id, and so leaves what it came with to the original.
 *
 * @param id twelve hexadecimal digits
 * @param inherited the ids of the integrations and stages that it came with, whose catalogs, queues and incoming files
 *     are the original's
 */
public record LakehouseIdentity(String id, MetastoreSite.Place place, List<String> inherited) {
    /** The way out of every refusal that rests on identity. */
    public static final String REMEDY =
            "If this lakehouse has taken the original's place, and no other copy is in use, run SELECT SYSTEM$CLAIM_FILES().";

    /** The doubt about a file that may be another identity's. */
    public static final String NOT_OWNED = "it may belong to the lakehouse that this one was copied or restored from";

    private static final String KEY = "identity";
    private static final String SUBJECT = "The lakehouse";

    public static LakehouseIdentity of(Staging staging) {
        return find(staging).orElseThrow();
    }

    public static Optional<LakehouseIdentity> find(Staging staging) {
        return staging.get(KEY, LakehouseIdentity.class);
    }

    /** Stages the identity of a lakehouse that is being opened at a site. */
    public static void establish(Transaction transaction, MetastoreSite site, boolean isNew) {
        Optional<LakehouseIdentity> old = find(transaction.staging());
        if (old.isPresent() && site.isSameAs(old.get().place())) {
            if (!old.get().place().fingerprint().equals(site.place().fingerprint())) {
                new LakehouseIdentity(old.get().id(), site.place(), old.get().inherited()).store(transaction);
            }
            return;
        }
        boolean original = isNew || (old.isEmpty() && site.isOriginal(transaction));
        String id = UUID.randomUUID().toString().substring(24);
        new LakehouseIdentity(id, site.place(), original ? List.of() : shared(transaction, old.isPresent()))
                .store(transaction);
        Optional<String> oldId = old.map(LakehouseIdentity::id);
        Predicate<String> own = location -> original || site.contains(location);
        OwnedFolders footprint = transaction.footprint();
        // Up to where this metastore knows a table, the commits of its former identity are its own history.
        Map<String, Long> known = footprint.lastCommits(transaction.dropped().roots());
        for (OwnedFolders.Folder folder : footprint.folders()) {
            if (folder.owner().equals(oldId) && own.test(folder.location())) {
                long settled = old.isEmpty() ? 0 : known.getOrDefault(folder.location(), Long.MAX_VALUE);
                footprint.record(folder.ownedBy(id, Math.max(settled, folder.settled())));
            }
        }
        StageFolders stages = new StageFolders(transaction.staging());
        for (StageFolders.Folder folder : stages.all()) {
            if (folder.owner().equals(oldId) && own.test(folder.volume().url() + folder.path())) {
                stages.record(folder.ownedBy(id));
            }
        }
    }

    /** A lakehouse of format 1 may well be the original, so its external stages go on working. */
    private static List<String> shared(Transaction transaction, boolean stagesToo) {
        return StoredObjects.kindsById(transaction.staging(), transaction.objects()).entrySet().stream()
                .filter(object -> transaction
                        .objects()
                        .kinds()
                        .named(object.getValue())
                        .filter(kind ->
                                kind.has(ObjectKind.Flag.SHARED_WITH_COPIES) && (stagesToo || kind.isIntegration()))
                        .isPresent())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the proof for the files in a folder with this recorded owner. */
    public DeletionProof ownership(Optional<String> owner) {
        return DeletionProof.that(any -> owner.equals(Optional.of(id)), NOT_OWNED);
    }

    /** Returns the proof that the original does not wait for the files of an external stage. */
    public DeletionProof ownershipOfStage(String stageId) {
        return DeletionProof.that(any -> !inherited.contains(stageId), NOT_OWNED);
    }

    /** Stages that no table's folder is this lakehouse's. */
    public static void disownFolders(Transaction transaction) {
        OwnedFolders footprint = transaction.footprint();
        footprint.folders().forEach(folder -> footprint.record(folder.disowned()));
    }

    /** Fails if an integration leads to a catalog or a queue that the original may still use. */
    public void requireOwn(CatalogObject<?> integration) {
        if (inherited.contains(integration.id())) {
            throw ErrorCode.INVALID_STATE
                    .error(integration.title() + " is left to the lakehouse that this one was copied or restored from")
                    .on(integration.name())
                    .withRemedy(REMEDY);
        }
    }

    /** Stages that the integrations and stages that it came with are this lakehouse's own. */
    public void claimInherited(Transaction transaction) {
        new LakehouseIdentity(id, place, List.of()).store(transaction);
    }

    private void store(Transaction transaction) {
        transaction.staging().put(KEY, this, SUBJECT);
    }
}
