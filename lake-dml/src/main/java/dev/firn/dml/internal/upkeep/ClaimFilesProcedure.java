package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.ownership.StageFolders;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.util.List;

/** SYSTEM$CLAIM_FILES, by which an administrator confirms that no other copy of the lakehouse is in use. The lakehouse then
 * owns every folder that it knows, and the files that other copies committed there become orphans. */
public final class ClaimFilesProcedure {
    public static final String NAME = "SYSTEM$CLAIM_FILES";

    private ClaimFilesProcedure() {}

    public static String run(StatementContext context) {
        context.rights().requireAccountAdmin();
        if (context.isDryRun()) {
            return "";
        }
        Transaction transaction = context.transaction();
        LakehouseIdentity identity = LakehouseIdentity.of(transaction.staging());
        FolderVolumes volumes =
                new FolderVolumes(transaction, context.engine().catalog().volumes());
        List<OwnedFolders.Folder> tables = transaction.tables().folders().folders();
        for (OwnedFolders.Folder folder : tables) {
            long last = volumes.writable(folder)
                    .map(volume -> lastCommit(folder, volume))
                    .orElse(folder.settled());
            transaction.tables().folders().record(folder.ownedBy(identity.id(), last));
        }
        StageFolders folders = new StageFolders(transaction.staging());
        List<StageFolders.Folder> stages = folders.all();
        stages.forEach(folder -> folders.record(folder.ownedBy(identity.id())));
        identity.claimInherited(transaction.staging());
        return "This lakehouse owns its " + (tables.size() + stages.size()) + " folder(s).";
    }

    private static long lastCommit(OwnedFolders.Folder folder, Volume volume) {
        return volume.list(folder.location() + "/metadata/").stream()
                .map(StoredFile::location)
                .filter(FileNames::isOwnMetadata)
                .map(FileNames::number)
                .reduce(0L, Math::max);
    }
}
