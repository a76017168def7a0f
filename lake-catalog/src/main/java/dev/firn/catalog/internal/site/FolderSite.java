package dev.firn.catalog.internal.site;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.ownership.LakehouseIdentity.Place;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder of this machine. Its fingerprint is the file system's numbers for it and for the metastore's file, which a
 * rename keeps. Iceberg's metadata holds absolute locations, so the folder also knows the path that it belongs at.
 */
public final class FolderSite implements MetastoreSite {
    private static final Logger LOG = LoggerFactory.getLogger(FolderSite.class);
    private static final String KEY = "home";
    private static final String PROGRESS = "firn-site";

    private final Path metastore;
    private final Path folder;
    private final Place place;
    private final Metastore store;
    private final boolean rewound;

    private record Home(String folder) {}

    /** Takes an open metastore, and its file. */
    public FolderSite(Metastore store, Path metastore) {
        this.store = store;
        this.metastore = metastore;
        this.folder = Objects.requireNonNull(metastore.getParent());
        this.place = new Place(folder.toString(), number(folder) + "/" + number(metastore));
        this.rewound = notedVersion() > version();
    }

    private long version() {
        try (Metastore.View view = store.view()) {
            return view.version();
        }
    }

    private long notedVersion() {
        try {
            return Long.parseLong(Files.readString(folder.resolve(PROGRESS)));
        } catch (IOException | NumberFormatException e) {
            return 0;
        }
    }

    @Override
    public void noteProgress() {
        try {
            long version = version();
            if (version != notedVersion()) {
                Files.writeString(folder.resolve(PROGRESS), Long.toString(version));
            }
        } catch (IOException | FirnException e) {
            LOG.debug("The lakehouse's last commit was not noted", e);
        }
    }

    /** A backup that was written over the file has its numbers, and is known by lacking commits that were noted. */
    @Override
    public boolean isSameAs(Place recorded) {
        return !rewound && MetastoreSite.super.isSameAs(recorded);
    }

    /** The device's number is left out, as it changes from one mount to the next. */
    private static Object number(Path path) {
        try {
            boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
            return Files.getAttribute(path, unix ? "unix:ino" : "creationTime");
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot look up " + path)
                    .withRemedy("Check the disk, and the permissions of the lakehouse's folder.")
                    .causedBy(e);
        }
    }

    public Path metastore() {
        return metastore;
    }

    @Override
    public Place place() {
        return place;
    }

    @Override
    public boolean contains(String location) {
        return location.startsWith("file:")
                && Stream.iterate(Urls.path(location), Objects::nonNull, Path::getParent)
                        .anyMatch(above -> isSameFile(above, folder));
    }

    /** The path was written once, with the lakehouse's first commit, unless it has moved since. */
    @Override
    public boolean isOriginal(Transaction transaction) {
        return transaction
                .staging()
                .versioned(KEY, Home.class)
                .filter(home -> home.version() == 1)
                .isPresent();
    }

    /** Records the folder of a new lakehouse, or of one that has moved and left nothing behind; refuses any other. */
    @Override
    public void check(Transaction transaction) {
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
