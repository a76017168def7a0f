package dev.firn.catalog.spi.iceberg;

import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * The name of a scratch table: an Iceberg table that lasts for one statement, by which Firn and a cluster hand each other
 * files. The name says where the table is, so the metastore need not know of it, and it cannot be guessed.
 *
 * @param run what the tables of one statement have in common: when it began, a random number, and the id of its
 *     lakehouse's identity, which one of storage format 1 lacks
 */
public record ScratchName(String volumeId, String run, int number) {
    /** The schema that they are all in. */
    public static final String NAMESPACE = "firn_scratch";

    private static final String FOLDER = "_firn_scratch/";
    private static final String METADATA = ".metadata.json";
    private static final String RUN = "(\\d{1,18}_[0-9a-f]{32}(?:[0-9a-f]{12})?)";
    private static final Pattern NAME = Pattern.compile("t_([0-9a-f_]{36})_" + RUN + "_(\\d{1,9})");
    private static final Pattern PATH = Pattern.compile(RUN + "/(\\d{1,9})/.+");

    /** Returns a run of the lakehouse with an identity. */
    public static String newRun(Instant now, String identity) {
        return Math.max(0, now.toEpochMilli()) + "_"
                + UUID.randomUUID().toString().replace("-", "") + identity;
    }

    public static Optional<ScratchName> parse(String table) {
        Matcher parts = NAME.matcher(table);
        return parts.matches()
                ? Optional.of(new ScratchName(
                        parts.group(1).replace('_', '-'), parts.group(2), Integer.parseInt(parts.group(3))))
                : Optional.empty();
    }

    /** Returns the files of each scratch table on a volume; given the start of a run, only of those in it. */
    public static Map<ScratchName, List<StoredFile>> find(String volumeId, Volume volume, String run) {
        String folder = volume.root() + FOLDER;
        Map<ScratchName, List<StoredFile>> tables = new LinkedHashMap<>();
        for (StoredFile file : volume.list(folder + run)) {
            Matcher parts = PATH.matcher(file.location().substring(folder.length()));
            if (parts.matches()) {
                ScratchName name = new ScratchName(volumeId, parts.group(1), Integer.parseInt(parts.group(2)));
                tables.computeIfAbsent(name, unused -> new ArrayList<>()).add(file);
            }
        }
        return tables;
    }

    /** Returns the name of a metadata file, in a form that every catalog can count on from. */
    public static String metadataFile(int version) {
        return String.format(Locale.ROOT, "%05d-0%s", version, METADATA);
    }

    public String table() {
        return "t_" + volumeId.replace('-', '_') + "_" + run + "_" + number;
    }

    public boolean isOf(String identity) {
        return run.endsWith(identity);
    }

    public Instant began() {
        return Instant.ofEpochMilli(Long.parseLong(run.substring(0, run.indexOf('_'))));
    }

    public String runFolder(Volume volume) {
        return volume.root() + FOLDER + run;
    }

    public String location(Volume volume) {
        return runFolder(volume) + "/" + number;
    }

    /** Returns the table as it is now. It has one writer, so that is its last metadata file, whichever catalog wrote it. */
    public Optional<TableMetadata> current(Volume volume) {
        return volume.list(location(volume) + "/metadata/").stream()
                .map(StoredFile::location)
                .filter(file -> file.endsWith(METADATA))
                .max(Comparator.naturalOrder())
                .map(file -> TableMetadataParser.read(volume.io(), file));
    }
}
