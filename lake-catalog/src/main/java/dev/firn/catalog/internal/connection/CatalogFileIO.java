package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Urls;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * What an external catalog reads and writes its metadata files with: the lakehouse's volumes. Catalogs make their FileIO
 * from a class name and text, so the text holds a handle.
 */
public final class CatalogFileIO implements FileIO, SupportsStorageCredentials {
    private static final long serialVersionUID = 1;
    private static final String HANDLE = "firn.storage";
    private static final Map<String, CatalogStorage> OPEN = new ConcurrentHashMap<>();

    private transient volatile Map<String, String> properties = Map.of();
    private transient volatile List<StorageCredential> credentials = List.of();

    /** Returns the properties that lead to a storage, until they are {@linkplain #release released}. */
    static Map<String, String> lend(CatalogStorage storage) {
        String handle = UUID.randomUUID().toString();
        OPEN.put(handle, storage);
        return Map.of(CatalogProperties.FILE_IO_IMPL, CatalogFileIO.class.getName(), HANDLE, handle);
    }

    static void release(Map<String, String> lent) {
        OPEN.remove(lent.get(HANDLE));
    }

    public static CatalogFileIO of(Map<String, String> properties) {
        CatalogFileIO io = new CatalogFileIO();
        io.initialize(properties);
        return io;
    }

    @Override
    public void initialize(Map<String, String> given) {
        properties = Map.copyOf(given);
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = List.copyOf(vended);
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    public CatalogStorage storage() {
        CatalogStorage storage = OPEN.get(properties.getOrDefault(HANDLE, ""));
        if (storage == null) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return storage;
    }

    /** Returns the volume of a folder, with the keys that were vended for the longest prefix of it. */
    Volume volume(String folder) {
        Map<String, String> all = new HashMap<>(properties);
        credentials.stream()
                .filter(keys -> Urls.asFolder(folder).startsWith(keys.prefix()))
                .max(Comparator.comparingInt(keys -> keys.prefix().length()))
                .ifPresent(keys -> all.putAll(keys.config()));
        return storage().at(folder, all);
    }

    @Override
    public InputFile newInputFile(String location) {
        return volume(Urls.parent(location)).io().newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return volume(Urls.parent(location)).io().newOutputFile(location);
    }

    /** A catalog cleans up after a commit that it takes for failed, and it may be wrong about that. */
    @Override
    public void deleteFile(String location) {}
}
