package dev.firn.catalog.internal.source;

import dev.firn.volume.spi.Volume;
import java.util.Objects;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** One table of a {@link FolderCatalog}. Of two writers of the same version, the store lets one win. */
final class FolderOperations implements TableOperations {
    private final Volume volume;
    private final VersionFiles files;
    private @Nullable TableMetadata current;
    private boolean stale = true;

    FolderOperations(Volume volume, VersionFiles files) {
        this.volume = volume;
        this.files = files;
    }

    @Override
    public @Nullable TableMetadata current() {
        return stale ? refresh() : current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        current =
                files.newest().flatMap(file -> VersionFiles.read(volume, file)).orElse(null);
        stale = false;
        return current;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        boolean done = base == null
                ? files.newest().isEmpty() && files.create(1, metadata)
                : files.isCurrent(base)
                        && files.create(
                                VersionFiles.number(base.metadataFileLocation()).orElseThrow() + 1, metadata);

        stale = true;
        if (!done) {
            throw new CommitFailedException("Another writer has committed to %s", files.folder());
        }
    }

    @Override
    public FileIO io() {
        return volume.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return files.folder() + fileName;
    }

    @Override
    public LocationProvider locationProvider() {
        TableMetadata metadata = Objects.requireNonNull(current());
        return LocationProviders.locationsFor(metadata.location(), metadata.properties());
    }
}
