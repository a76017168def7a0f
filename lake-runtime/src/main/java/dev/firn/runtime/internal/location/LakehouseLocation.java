package dev.firn.runtime.internal.location;

import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.catalog.spi.open.OpenMetastore;
import dev.firn.catalog.spi.session.TemporaryObjects;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.location.StorageLocation;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** Where a lakehouse is, which decides its metastore and its defaults. Two locations are equal if they name one place. */
public sealed interface LakehouseLocation {
    OpenMetastore openMetastore(OpenVolumes volumes, Settings settings);

    /** Returns the default volume for when no setting gives one; {@code previous} is the one that the lakehouse has stored. */
    StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings);

    /** Returns the folder for the cache and for scratch space, if no setting names theirs. */
    default Path workFolder(Settings settings) {
        return UserFolders.cache(settings.environment());
    }

    /** Returns how stored credentials are encrypted if the setting secret_key is absent. */
    default Secrets secrets() {
        return Secrets.withoutKey();
    }

    default TemporaryObjects temporaries(Catalog catalog) {
        return TemporaryObjects.withLeases(catalog);
    }

    /** A folder of this machine, which holds everything. */
    record Folder(Path path) implements LakehouseLocation {
        @Override
        public OpenMetastore openMetastore(OpenVolumes volumes, Settings settings) {
            return OpenMetastore.inFile(
                    path.resolve("metastore.db"), volumes.open(defaultVolume(Optional.empty(), settings)));
        }

        @Override
        public StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings) {
            return StorageLocation.local(path.resolve("tables"));
        }

        @Override
        public Path workFolder(Settings settings) {
            return path;
        }

        @Override
        public Secrets secrets() {
            return Secrets.withKeyFile(path.resolve("secret.key"));
        }

        @Override
        public TemporaryObjects temporaries(Catalog catalog) {
            return TemporaryObjects.withLocks(catalog, path.resolve("sessions"));
        }
    }

    /** A folder in a bucket, which holds the metastore and the tables. */
    record Bucket(StorageLocation folder) implements LakehouseLocation {
        @Override
        public OpenMetastore openMetastore(OpenVolumes volumes, Settings settings) {
            return OpenMetastore.inBucket(volumes, folder, volumes.open(defaultVolume(Optional.empty(), settings)));
        }

        @Override
        public StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings) {
            return StorageLocation.of(folder.url() + "tables/");
        }
    }

    /** A database, which holds the metastore alone. */
    record Postgres(PostgresUrl url) implements LakehouseLocation {
        @Override
        public OpenMetastore openMetastore(OpenVolumes volumes, Settings settings) {
            return OpenMetastore.inPostgres(url.orElse("user", settings.get(Setting.METASTORE_USER))
                    .orElse("password", settings.get(Setting.METASTORE_PASSWORD)));
        }

        /** The first opener's folder is kept, as otherwise each machine would put tables where no other finds them. */
        @Override
        public StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings) {
            return previous.orElseGet(() -> StorageLocation.local(
                    UserFolders.data(settings.environment()).resolve("tables-" + UUID.randomUUID())));
        }
    }
}
