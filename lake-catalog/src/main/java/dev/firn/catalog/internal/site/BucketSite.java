package dev.firn.catalog.internal.site;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.LakehouseIdentity.Place;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A folder in a bucket. Its fingerprint is its location, and when the store was given a small file that marks it. */
public final class BucketSite implements MetastoreSite {
    private static final String MARKER = "metastore/firn-site";
    private static final String FIRST_COMMIT = "metastore/log/00000000000000000001.json";
    private static final String TABLES = "tables/";

    private final Volume home;
    private final Place place;

    /** Makes the marker if there is none. */
    public BucketSite(Volume home) {
        this.home = home;
        String location = home.resolve(MARKER);
        StoredFile marker = home.find(location).orElseGet(() -> mark(home, location));
        this.place = new Place(home.root(), home.root() + " " + marker.modified());
    }

    private static StoredFile mark(Volume home, String location) {
        home.create(location, UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));
        return home.find(location)
                .orElseThrow(() -> ErrorCode.STORAGE_FAILURE
                        .error("The file " + location + " was written, and did not come back")
                        .withRemedy("Check the storage, then try again."));
    }

    @Override
    public Place place() {
        return place;
    }

    @Override
    public boolean contains(String location) {
        return location.startsWith(home.root());
    }

    @Override
    public void check(Transaction transaction) {
        List<String> formerHomes = LakehouseIdentity.find(transaction.staging())
                .map(identity -> List.of(identity.place().address()))
                .orElseGet(() -> homesOfDefaultVolumes(transaction));
        for (String old : formerHomes) {
            if (!old.equals(home.root()) && holdsSameLakehouse(old)) {
                throw ErrorCode.INVALID_STATE
                        .error("The lakehouse in " + home.root() + " was copied from " + old
                                + ", and would write to the tables of that one")
                        .withRemedy("Open the original. To move it here, delete " + old
                                + "metastore/ and leave its tables where they are.");
            }
        }
    }

    private static List<String> homesOfDefaultVolumes(Transaction transaction) {
        return transaction.objects().list(Kinds.EXTERNAL_VOLUME).stream()
                .filter(volume -> volume.name().last().startsWith(Kinds.DEFAULT_VOLUME.last()))
                .map(volume -> volume.definition().active())
                .filter(location -> location.provider().isS3())
                .map(StorageLocation::url)
                .filter(url -> url.endsWith("/" + TABLES))
                .map(url -> "s3" + url.substring(url.indexOf(':'), url.length() - TABLES.length()))
                .toList();
    }

    /** A place that is out of reach is no reason to refuse: a copy deletes nothing there in any case. */
    private boolean holdsSameLakehouse(String folder) {
        try {
            return firstCommit(folder)
                    .filter(commit -> firstCommit(home.root()).equals(Optional.of(commit)))
                    .isPresent();
        } catch (FirnException e) {
            return false;
        }
    }

    private Optional<String> firstCommit(String folder) {
        return home.read(folder + FIRST_COMMIT).map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    /** The first commit names the default volume, which was below the lakehouse unless a setting said otherwise. */
    @Override
    public boolean isOriginal(Transaction transaction) {
        return firstCommit(home.root())
                .filter(commit -> commit.contains(home.location().url() + TABLES))
                .isPresent();
    }
}
