package dev.firn.runtime.internal.location;

import dev.firn.catalog.spi.open.LostMetastoreCheck;
import dev.firn.catalog.internal.metastore.PostgresMetastore;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.internal.metastore.bucket.BucketMetastore;
import dev.firn.catalog.internal.site.BucketSite;
import dev.firn.catalog.internal.site.FolderSite;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.catalog.spi.session.TemporaryObjects;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.StorageLocation;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** Where a lakehouse is, and all that follows from that. Two are equal if they are the same place. */
public sealed interface LakehouseLocation {
    Metastore openMetastore(OpenVolumes volumes, Settings settings);

    /** Returns what tells the metastore, as {@link #openMetastore} gave it, from its copies. */
    MetastoreSite site(Metastore metastore, OpenVolumes volumes);

    /** Returns where tables go if no setting says, given where they have gone so far. */
    StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings);

    /** Returns the folder for the cache and for scratch space, if no setting names theirs. */
    default Path workFolder(Settings settings) {
        return UserFolders.cache(settings.environment());
    }

    /** Returns what guards literal secrets if no setting gives a key. */
    default Secrets secrets() {
        return Secrets.withoutKey();
    }

    default TemporaryObjects temporaries(Catalog catalog) {
        return TemporaryObjects.withLeases(catalog);
    }

    /** A folder of this machine, which holds everything. */
    record Folder(Path path) implements LakehouseLocation {
        @Override
        public Metastore openMetastore(OpenVolumes volumes, Settings settings) {
            Volume tables = volumes.open(defaultVolume(Optional.empty(), settings));
            // Opening would make the file.
            LostMetastoreCheck.refuse(() -> file().toFile().length() == 0, file().toString(), tables);
            return LostMetastoreCheck.refuse(SqliteMetastore.open(file()), file().toString(), tables);
        }

        @Override
        public MetastoreSite site(Metastore metastore, OpenVolumes volumes) {
            return new FolderSite(metastore, file());
        }

        private Path file() {
            return path.resolve("metastore.db");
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
        public Metastore openMetastore(OpenVolumes volumes, Settings settings) {
            Volume log = volumes.open(StorageLocation.of(folder.url() + "metastore/"));
            return LostMetastoreCheck.refuse(
                    BucketMetastore.openWhole(log),
                    log.root(),
                    volumes.open(defaultVolume(Optional.empty(), settings)));
        }

        @Override
        public MetastoreSite site(Metastore metastore, OpenVolumes volumes) {
            return new BucketSite(volumes.open(folder));
        }

        @Override
        public StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings) {
            return StorageLocation.of(folder.url() + "tables/");
        }
    }

    /** A database, which holds the metastore alone. */
    record Postgres(PostgresUrl url) implements LakehouseLocation {
        @Override
        public Metastore openMetastore(OpenVolumes volumes, Settings settings) {
            return PostgresMetastore.open(url.orElse("user", settings.get(Setting.METASTORE_USER))
                    .orElse("password", settings.get(Setting.METASTORE_PASSWORD)));
        }

        @Override
        public MetastoreSite site(Metastore metastore, OpenVolumes volumes) {
            return ((PostgresMetastore) metastore).site();
        }

        /** The first opener's choice holds for all, or each machine would put tables where no other finds them. */
        @Override
        public StorageLocation defaultVolume(Optional<StorageLocation> previous, Settings settings) {
            return previous.orElseGet(() -> StorageLocation.local(
                    UserFolders.data(settings.environment()).resolve("tables-" + UUID.randomUUID())));
        }
    }
}
