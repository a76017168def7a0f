package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.location.EventQueue;
import dev.firn.volume.spi.location.QueueAddress;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** Finds the store for a location, and owns the clients of all of them. Not safe for use by several threads. */
public final class Stores implements AutoCloseable {
    /** A catalog may vend new keys at each look at a table, so only so many clients are kept. */
    private static final int KEPT = 64;

    private static final Logger LOG = LoggerFactory.getLogger(Stores.class);

    private final VolumeSettings settings;
    private final FileCache cache;
    private final Store local = new LocalStore();
    private final Map<Object, Store> remote = new LinkedHashMap<>(KEPT, 0.75f, true);
    private final Map<QueueAddress, SqsQueue> queues = new HashMap<>();
    private @Nullable SdkHttpClient http;
    private @Nullable Store hadoop;

    private record Plugin(String className, Map<String, String> properties) {}

    private interface Loader {
        Store load() throws ReflectiveOperationException;
    }

    public Stores(VolumeSettings settings, FileCache cache) {
        this.settings = settings;
        this.cache = cache;
    }

    /** Returns the store of a location, without contacting it. The properties are those of Iceberg's FileIOs. */
    public Store of(StorageLocation location, Map<String, String> properties) {
        return switch (location.provider()) {
            case LOCAL -> local;
            case S3, S3GOV, S3CHINA, S3COMPAT -> s3(new S3Properties(properties).over(location, settings));
            case GCS -> plugin(location, "org.apache.iceberg.gcp.gcs.GCSFileIO", "gcp", properties);
            case AZURE -> plugin(location, "org.apache.iceberg.azure.adlsv2.ADLSFileIO", "azure", properties);
            case HDFS -> hadoop(location);
        };
    }

    /** Returns a queue, whose client shares the stores' connections. */
    public EventQueue queue(QueueAddress address) {
        return queues.computeIfAbsent(address, absent -> new SqsQueue(address, settings, http()));
    }

    private Store s3(S3Connection connection) {
        return kept(connection, () -> new S3Store(connection, connection.newClient(http()), cache));
    }

    private SdkHttpClient http() {
        if (http == null) {
            http = Apache5HttpClient.builder().useIdleConnectionReaper(false).build();
        }
        return http;
    }

    private Store plugin(StorageLocation location, String className, String cloud, Map<String, String> properties) {
        String jars = "org.apache.iceberg:iceberg-" + cloud + " and iceberg-" + cloud + "-bundle";
        return kept(
                new Plugin(className, Map.copyOf(properties)),
                () -> needing(jars, location, () -> {
                    SupportsPrefixOperations io = Class.forName(className)
                            .asSubclass(SupportsPrefixOperations.class)
                            .getConstructor()
                            .newInstance();
                    io.initialize(properties);
                    return new FileIoStore(io, cache);
                }));
    }

    private Store hadoop(StorageLocation location) {
        if (hadoop == null) {
            Optional<Path> folder = Optional.ofNullable(settings.environment().get("HADOOP_CONF_DIR"))
                    .map(Path::of);
            hadoop = needing(
                    "org.apache.hadoop:hadoop-client-api and hadoop-client-runtime",
                    location,
                    () -> new HadoopStore(folder, cache));
        }
        return hadoop;
    }

    private static Store needing(String jars, StorageLocation location, Loader loader) {
        try {
            return loader.load();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw ErrorCode.UNSUPPORTED
                    .error(location.url() + " cannot be reached without the jars " + jars)
                    .withRemedy("Put them on the class path.")
                    .causedBy(e);
        }
    }

    /**
     * Returns a cached store, and evicts the least recently used. An evicted store is not closed, as a statement may
     * still use it; an S3 client owns no connection or thread.
     */
    private Store kept(Object key, Supplier<Store> maker) {
        Store store = remote.computeIfAbsent(key, absent -> maker.get());
        if (remote.size() > KEPT) {
            remote.remove(remote.keySet().iterator().next());
        }
        return store;
    }

    @Override
    public void close() {
        remote.values().forEach(Stores::close);
        remote.clear();
        close(hadoop);
        close(http);
    }

    private static void close(@Nullable Object client) {
        try {
            if (client instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Exception e) {
            LOG.warn("Cannot close a storage client", e);
        }
    }
}
