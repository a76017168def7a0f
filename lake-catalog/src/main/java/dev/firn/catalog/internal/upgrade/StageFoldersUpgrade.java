package dev.firn.catalog.internal.upgrade;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.ownership.StageFolders;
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

/** Finds the folders of internal stages, which storage format 1 did not record. */
final class StageFoldersUpgrade {
    private static final Logger LOG = LoggerFactory.getLogger(StageFoldersUpgrade.class);

    private static final String FORMAT_1_FOLDER = "_stages/";

    private StageFoldersUpgrade() {}

    /**
     * Records the folders of format 1, which were named by their keys in the default volume of the day. Those of earlier
     * default volumes count where the last has none. A pipe holds on to its stage's location even if no file is there.
     */
    static void run(Transaction transaction, OpenVolumes volumes, Instant now) {
        Map<String, String> kinds = transaction.objects().kindsById();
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
        places.keySet().removeIf(key -> !key.startsWith(StageFolders.USER) && !kinds.containsKey(key));
        StageFolders folders = new StageFolders(transaction.staging());
        places.forEach((key, volume) -> folders.record(
                new StageFolders.Folder(key, volume, FORMAT_1_FOLDER + key + "/", Optional.empty(), now)));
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
