package dev.firn.volume.internal;

import dev.firn.api.ErrorCode;
import dev.firn.volume.StorageLocation;
import dev.firn.volume.StorageProvider;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.store.LocalStore;
import dev.firn.volume.internal.store.S3Connection;
import dev.firn.volume.internal.store.S3Store;
import dev.firn.volume.internal.store.Store;
import java.util.HashMap;
import java.util.Map;

/** Opens the volumes of one lakehouse, and owns their clients, threads and cache. Safe for use by several threads. */
public final class Volumes implements AutoCloseable {
    private final VolumeSettings settings;
    private final Operations operations;
    private final FileCache cache;
    private final Map<StorageLocation, Volume> volumes = new HashMap<>();
    private final Map<S3Connection, S3Store> servers = new HashMap<>();
    private boolean closed;

    /** Touches neither disk nor network. */
    public Volumes(VolumeSettings settings, FileInterceptor interceptor) {
        this.settings = settings;
        this.operations = new Operations(interceptor);
        this.cache = new FileCache(settings.cacheFolder(), settings.cacheBytes());
    }

    /** Returns the volume at a location, without reaching out to it. */
    public synchronized Volume open(StorageLocation location) {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return volumes.computeIfAbsent(location, key -> new Volume(key, store(key), operations));
    }

    private Store store(StorageLocation location) {
        if (location.provider() == StorageProvider.LOCAL) {
            return new LocalStore();
        }
        return servers.computeIfAbsent(S3Connection.of(location, settings), server -> new S3Store(server, cache));
    }

    @Override
    public synchronized void close() {
        closed = true;
        operations.close();
        servers.values().forEach(S3Store::close);
        servers.clear();
        cache.close();
    }
}
