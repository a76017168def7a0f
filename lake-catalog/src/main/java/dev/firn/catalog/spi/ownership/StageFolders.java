package dev.firn.catalog.spi.ownership;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.StoredObjects;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.StorageLocation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the files of internal stages are. A stage's folder is recorded before its first file, and then never moves. */
public final class StageFolders {
    private static final Logger LOG = LoggerFactory.getLogger(StageFolders.class);

    /** Starts the key of a user's stage. That of a named stage, or of a table's, is the object's id. */
    public static final String USER = "~";

    private static final String PREFIX = "stage-folder/";
    private static final String FOLDER = "_firn_stages/";
    private static final String FORMAT_1_FOLDER = "_stages/";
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

    /**
     * Records the folders of format 1, which were named by their keys in the default volume of the day. Those of earlier
     * default volumes count where the last has none. A pipe holds on to its stage's location even if no file is there.
     */
    public static void migrate(Transaction transaction, OpenVolumes volumes, Instant now) {
        Map<String, String> kinds = StoredObjects.kindsById(transaction.staging(), transaction.objects());
        StorageLocation last = transaction
                .objects()
                .require(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME)
                .definition()
                .active();
        Map<String, StorageLocation> places = new LinkedHashMap<>();
        keys(volumes.open(last)).forEach(key -> places.put(key, last));
        for (StorageLocation earlier : earlierDefaultVolumes(transaction)) {
            try {
                keys(volumes.open(earlier)).forEach(key -> places.putIfAbsent(key, earlier));
            } catch (FirnException e) {
                LOG.warn("No stages are taken over from {}", earlier.url(), e);
            }
        }
        if (kinds.containsValue("PIPE")) {
            kinds.forEach((id, kind) -> {
                if (kind.equals("STAGE") || kind.equals(Kinds.TABLE.label())) {
                    places.putIfAbsent(id, last);
                }
            });
        }
        places.keySet().removeIf(key -> !key.startsWith(USER) && !kinds.containsKey(key));
        StageFolders folders = new StageFolders(transaction.staging());
        places.forEach((key, volume) ->
                folders.record(new Folder(key, volume, FORMAT_1_FOLDER + key + "/", Optional.empty(), now)));
    }

    private static List<String> keys(Volume volume) {
        String root = volume.resolve(FORMAT_1_FOLDER);
        return volume.list(root).stream()
                .map(file -> file.location().substring(root.length()).split("/", 2)[0])
                .distinct()
                .toList();
    }

    private static List<StorageLocation> earlierDefaultVolumes(Transaction transaction) {
        List<CatalogObject<?>> all = new ArrayList<>(transaction.objects().list(Kinds.EXTERNAL_VOLUME));
        transaction.objects().dropped().all().forEach(dropped -> all.add(dropped.object()));
        return all.stream()
                .filter(object -> object.is(Kinds.EXTERNAL_VOLUME)
                        && object.name().last().startsWith(Kinds.DEFAULT_VOLUME.last() + "_"))
                .map(object -> transaction
                        .objects()
                        .as(Kinds.EXTERNAL_VOLUME, object)
                        .definition()
                        .active())
                .toList();
    }
}
