package dev.firn.catalog.spi.open;

import dev.firn.catalog.internal.metastore.PostgresMetastore;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.internal.metastore.bucket.BucketMetastore;
import dev.firn.catalog.internal.site.BucketSite;
import dev.firn.catalog.internal.site.FolderSite;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.StorageLocation;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * An open metastore of any kind, and where it physically is, which tells a lakehouse from its copies. Whoever opens one
 * closes its {@link #store}.
 */
public final class OpenMetastore {
    private final Metastore store;
    private final MetastoreSite site;

    private OpenMetastore(Metastore store, MetastoreSite site) {
        this.store = store;
        this.site = site;
    }

    /**
     * Opens a SQLite file, and makes it if need be.
     *
     * @param tables the default volume; a new metastore is refused if this holds tables, as their own must have been lost
     */
    public static OpenMetastore inFile(Path file, Volume tables) {
        // Opening would make the file.
        LostMetastoreCheck.refuse(() -> file.toFile().length() == 0, file.toString(), tables);
        Metastore store = LostMetastoreCheck.refuse(SqliteMetastore.open(file), file.toString(), tables);
        return at(store, () -> new FolderSite(store, file));
    }

    /** As {@link #inFile}, for the metastore in a lakehouse's folder in a bucket. */
    public static OpenMetastore inBucket(OpenVolumes volumes, StorageLocation folder, Volume tables) {
        Volume log = volumes.open(StorageLocation.of(folder.url() + "metastore/"));
        Metastore store = LostMetastoreCheck.refuse(BucketMetastore.openWhole(log), log.root(), tables);
        return at(store, () -> new BucketSite(volumes.open(folder)));
    }

    /** Connects to PostgreSQL, and makes the metastore's tables if there are none. */
    public static OpenMetastore inPostgres(PostgresUrl url) {
        PostgresMetastore store = PostgresMetastore.open(url);
        return at(store, store::site);
    }

    /** Takes a metastore that is never copied. */
    static OpenMetastore fixed(Metastore store) {
        return new OpenMetastore(store, MetastoreSite.FIXED);
    }

    private static OpenMetastore at(Metastore store, Supplier<MetastoreSite> site) {
        try {
            return new OpenMetastore(store, site.get());
        } catch (RuntimeException | LinkageError e) {
            store.close();
            throw e;
        }
    }

    public Metastore store() {
        return store;
    }

    /** Returns the same metastore behind a wrapper, such as one that counts commits. */
    public OpenMetastore through(Metastore wrapper) {
        return new OpenMetastore(wrapper, site);
    }

    /** Notes beside the metastore how far it has come, so that a restored backup is recognised. It does not fail. */
    public void noteProgress() {
        site.noteProgress();
    }

    MetastoreSite site() {
        return site;
    }
}
