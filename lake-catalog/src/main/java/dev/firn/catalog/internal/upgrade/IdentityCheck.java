package dev.firn.catalog.internal.upgrade;

import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.ownership.StageFolders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Gives a lakehouse a new identity when it is opened at another site, and works out what it still owns. */
final class IdentityCheck {
    private IdentityCheck() {}

    /** Stages the identity of a lakehouse that is being opened at a site. */
    static void establish(Transaction transaction, MetastoreSite site, boolean isNew) {
        Optional<LakehouseIdentity> old = LakehouseIdentity.find(transaction.staging());
        if (old.isPresent() && site.isSameAs(old.get().place())) {
            if (!old.get().place().fingerprint().equals(site.place().fingerprint())) {
                new LakehouseIdentity(old.get().id(), site.place(), old.get().inherited()).store(transaction.staging());
            }
            return;
        }
        boolean original = isNew || (old.isEmpty() && site.isOriginal(transaction));
        String id = UUID.randomUUID().toString().substring(24);
        new LakehouseIdentity(id, site.place(), original ? List.of() : shared(transaction, old.isPresent()))
                .store(transaction.staging());
        Optional<String> oldId = old.map(LakehouseIdentity::id);
        Predicate<String> own = location -> original || site.contains(location);
        OwnedFolders folders = transaction.tables().folders();
        // Up to where this metastore knows a table, the commits of its former identity are its own history.
        Map<String, Long> known =
                folders.lastCommits(transaction.tables().dropped().roots());
        for (OwnedFolders.Folder folder : folders.folders()) {
            if (folder.owner().equals(oldId) && own.test(folder.location())) {
                long settled = old.isEmpty() ? 0 : known.getOrDefault(folder.location(), Long.MAX_VALUE);
                folders.record(folder.ownedBy(id, Math.max(settled, folder.settled())));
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
        return transaction.objects().kindsById().entrySet().stream()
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
}
