package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.manifest.CheckedFileIO;
import dev.firn.catalog.spi.iceberg.FileNames;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Checks the files that another engine's snapshots bring to a table. Firn reads a table's files with its own keys, and
 * deletes those that their own tables no longer need, so a table must not be pointed at what is not its own.
 */
final class ClientFileCheck {
    /** Iceberg refuses a commit that is dated more than this before the last one. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private final TableMetadata metadata;
    private final FileIO io;
    private final String home;
    private final List<String> allowedFolders;

    ClientFileCheck(TableMetadata metadata, FileIO io, List<String> allowedFolders) {
        this.metadata = metadata;
        this.io = CheckedFileIO.of(io, metadata);
        this.home = metadata.location() + "/";
        this.allowedFolders = allowedFolders;
    }

    /** The snapshots are in the order in which they were added, so each one's parent has passed before it. */
    void check(List<Snapshot> added) {
        metadata.statisticsFiles().forEach(file -> requireHome(file.path()));
        metadata.partitionStatisticsFiles().forEach(file -> requireHome(file.path()));
        Set<Long> unchecked = added.stream().map(Snapshot::snapshotId).collect(Collectors.toCollection(HashSet::new));
        for (Snapshot snapshot : added) {
            Optional<Snapshot> parent = Optional.ofNullable(snapshot.parentId())
                    .filter(id -> !unchecked.contains(id))
                    .map(metadata::snapshot);
            checkTime(snapshot);
            check(snapshot, parent.map(each -> each.allManifests(io)).orElse(List.of()));
            unchecked.remove(snapshot.snapshotId());
        }
    }

    /** Iceberg dates snapshots by the system's clock, whichever the lakehouse has. */
    private static void checkTime(Snapshot snapshot) {
        if (Instant.ofEpochMilli(snapshot.timestampMillis())
                .isAfter(Instant.now().plus(CLOCK_SKEW))) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Snapshot " + snapshot.snapshotId() + " is dated in the future")
                    .withRemedy("Set the clock of the machine that wrote it.");
        }
    }

    private void check(Snapshot snapshot, List<ManifestFile> inherited) {
        requireHome(snapshot.manifestListLocation());
        Set<String> known = inherited.stream().map(ManifestFile::path).collect(Collectors.toSet());
        Set<String> strays = new TreeSet<>();
        for (ManifestFile manifest : read(snapshot.manifestListLocation(), () -> snapshot.allManifests(io))) {
            if (!known.contains(manifest.path())) {
                requireHome(manifest.path());
                files(manifest).stream().filter(file -> !isAllowed(file)).forEach(strays::add);
            }
        }
        // A clone starts with files in its source's folder, and a new manifest may list them again.
        for (ManifestFile manifest : strays.isEmpty() ? List.<ManifestFile>of() : inherited) {
            files(manifest).forEach(strays::remove);
        }
        if (!strays.isEmpty()) {
            throw stray(strays.iterator().next())
                    .withRemedy("Write it there, or name its folder in the --allow-files-in of firn serve.");
        }
    }

    private List<String> files(ManifestFile manifest) {
        return read(manifest.path(), () -> {
            try (ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, io, metadata.specsById())
                    : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
                List<String> locations = new ArrayList<>();
                reader.select(List.of("file_path")).forEach(file -> locations.add(file.location()));
                return locations;
            }
        });
    }

    private static <T> T read(String location, Callable<T> reading) {
        try {
            return reading.call();
        } catch (Exception e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("The commit refers to " + location + ", which cannot be read")
                    .on(location)
                    .causedBy(e);
        }
    }

    /** Upkeep does not know who else refers to Firn's files, unless that is a table of the same volume. */
    private boolean isAllowed(String file) {
        return isIn(home, file)
                || (allowedFolders.stream().anyMatch(folder -> isIn(folder, file)) && !FileNames.isOwnData(file));
    }

    private void requireHome(@Nullable String location) {
        if (location == null || !isIn(home, location)) {
            throw stray(location);
        }
    }

    /** Hadoop spells {@code file:///a} as {@code file:/a}. */
    private static boolean isIn(String folder, String location) {
        String prefix = withoutFileScheme(folder);
        String path = withoutFileScheme(location);
        return path.startsWith(prefix)
                && !List.of(path.substring(prefix.length()).split("[/\\\\]")).contains("..");
    }

    private static String withoutFileScheme(String location) {
        return location.replaceFirst("^file:(//)?(?=/)", "");
    }

    private FirnException stray(@Nullable String location) {
        return ErrorCode.INVALID_ARGUMENT.error("The file " + location + " is not in the table's folder, " + home);
    }
}
