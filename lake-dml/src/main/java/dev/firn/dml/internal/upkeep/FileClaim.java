package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.identity.Identity;
import dev.firn.catalog.internal.table.FileNames;
import dev.firn.catalog.internal.upkeep.Footprint;
import dev.firn.catalog.internal.upkeep.StageFolders;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.util.List;

/**
 * SYSTEM$CLAIM_FILES, by which an administrator vouches that no other copy of the lakehouse is in use. All the folders
 * that it knows become its own, and what other commits have left in them becomes orphans.
 */
final class FileClaim {
    static final String NAME = "SYSTEM$CLAIM_FILES";

    private FileClaim() {}

    static String run(StatementContext context) {
        context.rights().requireAccountAdmin();
        Transaction transaction = context.transaction();
        Identity identity = Identity.of(transaction.staging());
        FolderVolumes volumes =
                new FolderVolumes(transaction, context.engine().catalog().volumes());
        List<Footprint.Folder> tables = transaction.footprint().folders();
        for (Footprint.Folder folder : tables) {
            long last = volumes.writable(folder)
                    .map(volume -> lastCommit(folder, volume))
                    .orElse(folder.settled());
            transaction.footprint().record(folder.ownedBy(identity.id(), last));
        }
        StageFolders folders = new StageFolders(transaction.staging());
        List<StageFolders.Folder> stages = folders.all();
        stages.forEach(folder -> folders.record(folder.ownedBy(identity.id())));
        identity.claimInherited(transaction);
        return "This lakehouse owns its " + (tables.size() + stages.size()) + " folder(s).";
    }

    private static long lastCommit(Footprint.Folder folder, Volume volume) {
        return volume.list(folder.location() + "/metadata/").stream()
                .map(StoredFile::location)
                .filter(file -> FileNames.isTableMetadata("metadata/" + FileNames.name(file)))
                .map(FileNames::number)
                .reduce(0L, Math::max);
    }
}
