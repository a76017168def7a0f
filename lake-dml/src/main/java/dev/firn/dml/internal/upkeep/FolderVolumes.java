package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.ownership.OwnedFolders.Folder;
import dev.firn.catalog.spi.ownership.OwnedFolders.Root;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Urls;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the volume through which a folder or a metadata file is reached, although its own may have been dropped. */
final class FolderVolumes {
    private final OpenVolumes volumes;
    private final List<CatalogObject<ExternalVolume>> live;
    private final List<CatalogObject<ExternalVolume>> dropped;

    FolderVolumes(Transaction transaction, OpenVolumes volumes) {
        this.volumes = volumes;
        this.live = transaction.objects().list(Kinds.EXTERNAL_VOLUME);
        this.dropped = transaction.objects().dropped().all().stream()
                .filter(each -> each.object().is(Kinds.EXTERNAL_VOLUME))
                .map(each -> transaction.objects().as(Kinds.EXTERNAL_VOLUME, each.object()))
                .toList();
    }

    /** Returns the folder's own volume or, if that was dropped, another at the same place. */
    Optional<Volume> writable(Folder folder) {
        return live.stream()
                .filter(volume -> volume.definition().active().url().equals(folder.volumeUrl()))
                .max(Comparator.comparing(volume -> volume.id().equals(folder.volumeId())))
                .filter(volume -> volume.definition().allowWrites())
                .map(this::open);
    }

    Volume readable(Root root) {
        return own(root, live)
                .or(() -> live.stream()
                        .map(this::open)
                        .filter(volume -> root.metadataLocation().startsWith(volume.root()))
                        .findFirst())
                .or(() -> own(root, dropped))
                .orElseGet(() -> volumes.open(Urls.parent(root.metadataLocation()), Map.of()));
    }

    private Optional<Volume> own(Root root, List<CatalogObject<ExternalVolume>> among) {
        return among.stream()
                .filter(volume -> volume.id().equals(root.volumeId()))
                .findFirst()
                .map(this::open);
    }

    private Volume open(CatalogObject<ExternalVolume> volume) {
        return volumes.open(volume.definition().active());
    }
}
