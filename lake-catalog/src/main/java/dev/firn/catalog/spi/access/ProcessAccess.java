package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import org.jspecify.annotations.Nullable;

/**
 * The privileges for reaching what the process can reach by itself: the files of its machine, and whatever its own keys
 * and variables open. Either leads to every table's files, so they are checked wherever a statement names such a place.
 * An object that holds one, such as a stage, is then a grant of that place to whoever may use the object.
 */
public final class ProcessAccess {
    private final Rights rights;

    ProcessAccess(Rights rights) {
        this.rights = rights;
    }

    public void requireLocalFiles() {
        rights.requireOnAccount(Privilege.USE_LOCAL_FILES);
    }

    public void requireCredentials() {
        rights.requireOnAccount(Privilege.USE_PROCESS_CREDENTIALS);
    }

    /** Checks keys that a statement gives. Null stands for the default chain. */
    public void requireKeys(@Nullable Credentials keys) {
        if (keys == null || keys.readsEnvironment()) {
            requireCredentials();
        }
    }

    /** Checks a secret that a statement gives, which is free unless it names a variable of the process. */
    public void requireSecret(Secret secret) {
        if (Credentials.isReference(secret.value())) {
            requireCredentials();
        }
    }

    /** Checks a location that a statement gives, which is free only with literal keys. */
    public void requireLocation(StorageLocation location) {
        if (location.provider().isS3()) {
            requireKeys(location.credentials());
        } else {
            requireProvider(location.provider());
        }
    }

    /** Checks the use of a kind of storage without keys that the statement gives. */
    public void requireProvider(StorageProvider provider) {
        if (provider != StorageProvider.LOCAL) {
            requireCredentials();
        }
        // Some of Hadoop's connectors read the local disk.
        if (provider == StorageProvider.LOCAL || provider == StorageProvider.HDFS) {
            requireLocalFiles();
        }
    }
}
