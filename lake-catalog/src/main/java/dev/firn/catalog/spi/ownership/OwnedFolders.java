package dev.firn.catalog.spi.ownership;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Records which folders in the volumes belong to the lakehouse, which files in them were orphans when upkeep last
 * looked, and which earlier table states a reader may still be using.
 */
public final class OwnedFolders {
    private static final String FOLDERS = "folder/";
    private static final String RETIRED = "retired/";
    private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");
    private static final String SUBJECT = "The lakehouse's list of folders";

    private final Staging staging;
    private final Clock clock;

    /**
     * A folder that this lakehouse made for a table. The record outlives the table, until the folder is empty.
     *
     * @param location without a closing slash
     * @param owner the id of the {@link LakehouseIdentity} that may delete in it; absent if nothing proves whose it is
     * @param settled the number of the last metadata file that was there when it got that owner
     */
    public record Folder(
            String volumeId,
            String volumeUrl,
            String location,
            List<Finding> findings,
            Optional<String> owner,
            long settled) {
        public Folder withFindings(List<Finding> others) {
            return new Folder(volumeId, volumeUrl, location, others, owner, settled);
        }

        public Folder ownedBy(String id, long lastCommit) {
            return new Folder(volumeId, volumeUrl, location, findings, Optional.of(id), lastCommit);
        }

        /** Returns the folder without an owner. Its orphan files are forgotten, and must be found again before any is deleted. */
        Folder disowned() {
            return new Folder(volumeId, volumeUrl, location, List.of(), Optional.empty(), settled);
        }
    }

    /**
     * Files that no table referred to when they were first seen.
     *
     * @param version of the metastore after they were listed
     * @param paths relative to the folder; the empty path is the folder itself
     */
    public record Finding(Instant at, long version, List<String> paths) {}

    /** A state of a table that was expired or dropped for good, and that a reader may still be in. */
    public record Retired(String id, String table, Root root, Instant at) {
        /** Tells whether it is a {@link Loan}, which has no end. */
        public boolean isLent() {
            return at.equals(NEVER);
        }
    }

    /** A metadata file, and with it all that it refers to. */
    public record Root(String volumeId, String metadataLocation) {
        public String folder() {
            return metadataLocation.substring(0, metadataLocation.lastIndexOf("/metadata/"));
        }
    }

    public OwnedFolders(Staging staging, Clock clock) {
        this.staging = staging;
        this.clock = clock;
    }

    /** Records a new table's folder at once, so that its files are found even if the transaction never commits. */
    public void claim(CatalogObject<Kinds.ExternalVolume> volume, String location) {
        staging.putAtOnce(
                FOLDERS + location,
                new Folder(
                        volume.id(),
                        volume.definition().active().url(),
                        location,
                        List.of(),
                        Optional.of(LakehouseIdentity.of(staging).id()),
                        0));
    }

    /** Stages that no table's folder is this lakehouse's. */
    public void disownAll() {
        folders().forEach(folder -> record(folder.disowned()));
    }

    public List<Folder> folders() {
        return staging.scan(FOLDERS, Folder.class);
    }

    public Optional<Folder> folder(String location) {
        return staging.get(FOLDERS + location, Folder.class);
    }

    public void record(Folder folder) {
        staging.put(FOLDERS + folder.location(), folder, SUBJECT);
    }

    public void forget(Folder folder) {
        staging.delete(FOLDERS + folder.location(), SUBJECT);
    }

    /** Returns the version of the metastore that the transaction now reads. */
    public long version() {
        return staging.view().version();
    }

    /** Keeps a state's files for the grace period. Whatever takes snapshots from a table calls this in the same commit. */
    public void retire(String table, Root root) {
        Retired retired = new Retired(UUID.randomUUID().toString(), table, root, clock.instant());
        staging.put(retiredPrefix(table) + retired.id(), retired, SUBJECT);
    }

    /** Why a state is in use outside its own table. */
    public enum Loan {
        /** A table is given by its metadata file. */
        FILE,
        /** Another catalog was given it by CATALOG_SYNC. */
        SYNC
    }

    /** Keeps a state's files until they are {@linkplain #recall recalled}, or another state is lent in its place. */
    public void lend(String table, Loan loan, Root root) {
        staging.put(retiredPrefix(table) + loan, new Retired(loan.name(), table, root, NEVER), SUBJECT);
    }

    public void recall(String table, Loan loan) {
        staging.delete(retiredPrefix(table) + loan, SUBJECT);
    }

    /** Returns, by folder, the highest metadata file number among the given roots and the retired states. */
    public Map<String, Long> lastCommits(List<Root> current) {
        return Stream.concat(
                        current.stream(),
                        retired().stream().filter(state -> !state.isLent()).map(Retired::root))
                .collect(Collectors.toMap(Root::folder, root -> FileNames.number(root.metadataLocation()), Math::max));
    }

    public List<Retired> retired() {
        return staging.scan(RETIRED, Retired.class);
    }

    public void forget(Retired retired) {
        staging.delete(retiredPrefix(retired.table()) + retired.id(), SUBJECT);
    }

    public static String retiredPrefix(String table) {
        return RETIRED + table + "/";
    }
}
