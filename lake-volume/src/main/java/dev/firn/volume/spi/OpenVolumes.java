package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.store.Stores;
import dev.firn.volume.spi.file.CacheRepair;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.location.EventQueue;
import dev.firn.volume.spi.location.QueueAddress;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.VolumeSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Opens the volumes of one lakehouse, and owns their clients, threads and cache. Safe for use by several threads. */
public final class OpenVolumes implements AutoCloseable {
    private final OperationRunner operations;
    private final FileCache cache;
    private final Stores stores;
    private final Map<StorageLocation, Volume> volumes = new HashMap<>();
    private final Set<String> conditional = ConcurrentHashMap.newKeySet();
    private final Map<String, String> environment;
    private boolean closed;

    /** Sets up the cache and the clients without touching the disk or the network. */
    public OpenVolumes(VolumeSettings settings, FileInterceptor interceptor) {
        this.operations = new OperationRunner(interceptor);
        this.cache = new FileCache(settings.cacheFolder(), settings.cacheBytes());
        this.stores = new Stores(settings, cache);
        this.environment = settings.environment();
    }

    /** Returns the variables that {@code env:NAME} references are read from. */
    public Map<String, String> environment() {
        return environment;
    }

    /** Returns the volume at a location, without contacting the storage. */
    public synchronized Volume open(StorageLocation location) {
        checkOpen();
        return volumes.computeIfAbsent(location, key -> open(key, Map.of()));
    }

    /**
     * Returns the volume at a folder that Iceberg metadata names, such as a table's location. Hadoop handles any scheme
     * that is not a provider's.
     *
     * @see #open(StorageLocation, Map)
     */
    public Volume open(String folder, Map<String, String> properties) {
        String url = folder.startsWith("/") ? "file://" + folder : folder;
        return open(StorageLocation.of(StorageProvider.find(url).orElse(StorageProvider.HDFS), url), properties);
    }

    /**
     * Returns the volume at a location, with the properties of an Iceberg FileIO overriding the location's own endpoint
     * and keys. The volume does not renew keys, so call this again whenever a catalog has vended new ones; it is cheap.
     *
     * @param properties such as {@code s3.endpoint}, {@code s3.access-key-id} and {@code s3.session-token}; those that
     *     are not about storage are ignored
     */
    public synchronized Volume open(StorageLocation location, Map<String, String> properties) {
        checkOpen();
        return new Volume(location, stores.of(location, properties), operations, conditional);
    }

    private void checkOpen() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
    }

    /** Returns a queue that announces changes to files, without contacting it. */
    public synchronized EventQueue queue(QueueAddress address) {
        checkOpen();
        return stores.queue(address);
    }

    /** Returns the means to repair the cache of remote files, for a statement that failed because of it. */
    public CacheRepair cache() {
        return cache;
    }

    /** Returns the running counts of the cache's hits and misses. */
    public Map<String, LongAdder> cacheLookups() {
        return cache.lookups();
    }

    @Override
    public synchronized void close() {
        closed = true;
        operations.close();
        stores.close();
        cache.close();
    }
}
