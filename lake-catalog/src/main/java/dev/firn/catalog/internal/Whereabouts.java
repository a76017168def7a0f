package dev.firn.catalog.internal;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.volume.internal.Urls;
import dev.firn.volume.internal.location.StorageProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * Keeps a lakehouse that lives in a folder from writing to where that folder once was. Iceberg's metadata holds absolute
 * locations, so a copy would change the original's tables, and its upkeep would delete the original's files.
 */
final class Whereabouts {
    private static final String KEY = "home";

    private record Home(String folder) {}

    private Whereabouts() {}

    /** Records the folder of a new lakehouse, or of one that has moved and left nothing behind; refuses any other. */
    static void check(Transaction transaction, Path metastore) {
        Path folder = Objects.requireNonNull(metastore.getParent());
        Optional<Path> recorded = transaction.staging().get(KEY, Home.class).map(home -> Path.of(home.folder()));
        if (recorded.isPresent()) {
            Path old = recorded.get();
            Path original = old.resolve(metastore.getFileName());
            if (isSameFile(original, metastore)) {
                return;
            } else if (Files.exists(original)) {
                throw ErrorCode.INVALID_STATE
                        .error("The lakehouse in " + folder + " was copied from " + old
                                + ", and would write to the tables of that one")
                        .withRemedy("Open the original, or put the copy in its place.");
            } else if (hasVolumeIn(old, transaction)) {
                throw ErrorCode.INVALID_STATE
                        .error("The lakehouse in " + folder + " was moved from " + old
                                + ", where its tables' metadata still points")
                        .withRemedy("Move it back, or make the old path a symbolic link to the new.");
            }
        }
        transaction.staging().put(KEY, new Home(folder.toString()), "The lakehouse");
    }

    private static boolean hasVolumeIn(Path folder, Transaction transaction) {
        return transaction.objects().list(Kinds.EXTERNAL_VOLUME).stream()
                .map(volume -> volume.definition().active())
                .anyMatch(location -> location.provider() == StorageProvider.LOCAL
                        && Urls.path(location.url()).startsWith(folder));
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }
}
