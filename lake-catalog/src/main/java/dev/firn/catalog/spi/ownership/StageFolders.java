package dev.firn.catalog.spi.ownership;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.volume.spi.location.StorageLocation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where the files of internal stages are. A stage's folder is recorded before its first file, and then never moves. */
public final class StageFolders {

    /** Starts the key of a user's stage. That of a named stage, or of a table's, is the object's id. */
    public static final String USER = "~";

    private static final String PREFIX = "stage-folder/";
    private static final String FOLDER = "_firn_stages/";

    private static final String SUBJECT = "An internal stage";

    private final Staging staging;

    /**
     * The folder of one stage.
     *
     * @param path within the volume, with a closing slash
     * @param owner an {@link LakehouseIdentity}'s id; absent if it is from format 1, and nothing proves whose it is
     */
    public record Folder(String key, StorageLocation volume, String path, Optional<String> owner, Instant since) {
        public Folder ownedBy(String id) {
            return new Folder(key, volume, path, Optional.of(id), since);
        }
    }

    public StageFolders(Staging staging) {
        this.staging = staging;
    }

    public List<Folder> all() {
        return staging.scan(PREFIX, Folder.class);
    }

    public Optional<Folder> find(String key) {
        return staging.get(PREFIX + key, Folder.class);
    }

    /** Returns the folder that a stage without one would get. */
    public Folder unused(String key, StorageLocation volume, Instant now) {
        String id = LakehouseIdentity.of(staging).id();
        return new Folder(key, volume, FOLDER + id + "/" + key + "/", Optional.of(id), now);
    }

    /** Records an {@link #unused} folder at once, as files that are put in it stay whatever becomes of the transaction. */
    public void claim(Folder folder) {
        String key = PREFIX + folder.key();
        if (find(folder.key()).isPresent()) {
            return;
        }
        Metastore.Outcome outcome = staging.send(
                List.of(new Condition.AtVersion(key, 0)),
                List.of(new Change.Put(key, staging.json().write(folder))));
        if (outcome == Metastore.Outcome.REFUSED) {
            staging.releaseView();
            boolean same = find(folder.key())
                    .filter(other -> other.volume().equals(folder.volume())
                            && other.path().equals(folder.path()))
                    .isPresent();
            if (!same) {
                throw Conflicts.on(SUBJECT);
            }
        }
    }

    public void record(Folder folder) {
        staging.put(PREFIX + folder.key(), folder, SUBJECT);
    }

    public void forget(Folder folder) {
        staging.delete(PREFIX + folder.key(), SUBJECT);
    }
}
