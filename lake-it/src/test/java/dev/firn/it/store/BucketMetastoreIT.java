package dev.firn.it.store;

import dev.firn.catalog.internal.metastore.MetastoreContract;
import dev.firn.catalog.internal.metastore.bucket.BucketMetastore;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.it.Environment;
import dev.firn.it.peer.Minio;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import org.junit.jupiter.api.AfterEach;

class BucketMetastoreIT extends MetastoreContract {
    private final String folder = "s3://" + Minio.newBucket() + "/metastore/";
    private final OpenVolumes volumes =
            new OpenVolumes(VolumeSettings.of(Environment.work().resolve("cache"), 0), FileInterceptor.NONE);

    @Override
    protected Metastore open() {
        return BucketMetastore.open(volumes.open(StorageLocation.of(folder)));
    }

    @AfterEach
    void closeVolumes() {
        volumes.close();
    }
}
