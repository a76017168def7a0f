package dev.firn.catalog.spi.upkeep;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.Urls;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the files of tables and lakehouses from ordinary ones. It goes by how they are laid out and not by a metastore,
 * so it knows those of every lakehouse and engine, however their location is spelt. It remembers what it has seen of
 * folders, and so serves one statement.
 */
public final class ProtectedFiles {
    static final String TABLE = "it belongs to an Iceberg table";
    private static final String LAKEHOUSE = "it belongs to a lakehouse";
    private static final String METADATA = "metadata/";
    private static final String METASTORE = "metastore.db";
    private static final String UUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    private static final Pattern LAKEHOUSE_FOLDER = Pattern.compile(
            "/(?:_firn_stages|_firn_scratch|_stages/(?:~[^/]*|" + UUID + ")|metastore/(?:log|checkpoint|history))/");
    private static final Pattern LAKEHOUSE_FILE = Pattern.compile("metastore\\.db(?:-wal|-shm|-journal)?|firn-site"
            + "|\\.namespace|\\p{XDigit}{64}\\.(?:cached|checksum)|" + UUID + "\\.lock");

    /** Folders that are a lakehouse's if its metastore is beside them. */
    private static final Pattern WORK_FOLDER = Pattern.compile("(?<=/)(?:cache|scratch|sessions)/");

    /** A folder of the cache or of scratch space, wherever a setting has put it, has a lock file beside it. */
    private static final Pattern PRIVATE_FOLDER = Pattern.compile("/" + UUID + "(?=/)");

    private static final Pattern FIRN_TABLE = Pattern.compile("\\.[0-9a-f]{8}/(?=data/|metadata/)");
    private static final Pattern TABLE_PART = Pattern.compile("/(?=data/|metadata/)");
    private static final Pattern PARENT = Pattern.compile("(?<=/)[^/=]*/");
    private static final Pattern TABLE_METADATA =
            Pattern.compile("(?:v?\\d+(?:[-.][^/]*)?|[^/]*" + UUID + "[^/]*)\\.metadata\\.json(?:\\.gz)?");
    private static final Pattern TEXT =
            Pattern.compile("(?i)\\.(?:[ctp]sv|txt|log|xml|(?:nd)?json|jsonl|xlsx)(?:\\.(?:gz|bz2|br|zst|deflate))?$");

    private final Volume volume;
    private final boolean local;
    private final Map<String, Boolean> tableFolders = new ConcurrentHashMap<>();
    private final Map<String, Folder> folders = new ConcurrentHashMap<>();

    /**
     * What holds for all the files of one folder.
     *
     * @param real its location with links followed
     * @param firnTables where it could be in tables that Firn made: the lengths of their locations
     * @param tables the folders above of which it is in "data" or "metadata"
     */
    private record Folder(String real, boolean ofLakehouse, List<Integer> firnTables, List<String> tables) {}

    /** Judges the locations that a volume reaches. A local one reaches every file of the machine. */
    public ProtectedFiles(Volume volume) {
        this.volume = volume;
        this.local = volume.location().provider() == StorageProvider.LOCAL;
    }

    /** Returns what judges the files of this machine. */
    public static ProtectedFiles local(OpenVolumes volumes) {
        return new ProtectedFiles(volumes.open(StorageLocation.local(Path.of(""))));
    }

    /** Returns the ordinary files whose locations start with a prefix. The listing itself shows the tables below it. */
    public List<StoredFile> listOrdinary(String prefix) {
        List<StoredFile> files = volume.list(prefix);
        for (StoredFile file : local ? List.<StoredFile>of() : files) {
            for (String table : folder(file.location()).tables()) {
                if ((table + METADATA).startsWith(prefix)) {
                    tableFolders.merge(table, isTableMetadata(table, file.location()), Boolean::logicalOr);
                }
            }
        }
        return files.stream().filter(file -> reason(file.location()).isEmpty()).toList();
    }

    /**
     * Returns why nothing but a table or a lakehouse may read or write at a location, whether or not a file is there.
     * Symbolic links are followed.
     */
    public Optional<String> reason(String location) {
        return reasonAsSpelt(location)
                .or(() -> Optional.of(real(location))
                        .filter(real -> !real.equals(location))
                        .flatMap(this::reasonAsSpelt));
    }

    /** As {@link #reason}, and looks for a table in every folder above: one that was migrated has no folder "data". */
    Optional<String> reasonToKeep(String location) {
        return reason(location)
                .or(() -> Optional.of(TABLE)
                        .filter(any -> mayHoldRows(location)
                                && Stream.of(location, real(location))
                                        .flatMap(each -> above(each, PARENT).stream())
                                        .anyMatch(this::isTable)));
    }

    /** Tells whether a file could be a data or delete file, which is never text. */
    static boolean mayHoldRows(String location) {
        return !TEXT.matcher(FileNames.name(location)).find();
    }

    /** Tells whether a location that a table's metadata holds, in any engine's spelling, names one of the volume's. */
    boolean isSameFile(String location, String held) {
        boolean heldLocally = held.startsWith("file:") || held.startsWith("/");
        return local == heldLocally
                && (local
                        ? Urls.realPath(Urls.path(location)).equals(Urls.realPath(Urls.path(held)))
                        : withoutScheme(location).equals(withoutScheme(held)));
    }

    private static String withoutScheme(String location) {
        return location.substring(location.indexOf(':') + 1).replaceAll("/{2,}", "/");
    }

    /** Returns a location with its links followed. */
    private String real(String location) {
        if (!local) {
            return location;
        }
        String file = folder(location).real() + FileNames.name(location);
        Path path = Urls.path(file);
        return Files.isSymbolicLink(path) ? Urls.of(Urls.realPath(path)) : file;
    }

    private Optional<String> reasonAsSpelt(String location) {
        Folder folder = folder(location);
        String name = FileNames.name(location);
        if (folder.ofLakehouse()
                || LAKEHOUSE_FILE.matcher(name).matches()
                || (local
                        && name.startsWith("secret.key")
                        && exists(location, location.length() - name.length(), METASTORE))) {
            return Optional.of(LAKEHOUSE);
        }
        boolean ofTable = folder.firnTables().stream().anyMatch(length -> FileNames.isOwn(location.substring(length)))
                || (!folder.tables().isEmpty()
                        && (location.contains("/" + METADATA) || mayHoldRows(location))
                        && folder.tables().stream().anyMatch(this::isTable));
        return ofTable ? Optional.of(TABLE) : Optional.empty();
    }

    private Folder folder(String file) {
        return folders.computeIfAbsent(
                Urls.parent(file),
                folder -> new Folder(
                        local
                                ? Urls.asFolder(
                                        Urls.of(Urls.realPath(Urls.path(folder).toAbsolutePath())))
                                : folder,
                        LAKEHOUSE_FOLDER.matcher(folder).find() || (local && isWorkFolder(folder)),
                        FIRN_TABLE
                                .matcher(folder)
                                .results()
                                .map(MatchResult::end)
                                .toList(),
                        above(folder, TABLE_PART)));
    }

    private static boolean isWorkFolder(String folder) {
        return PRIVATE_FOLDER.matcher(folder).results().anyMatch(name -> exists(folder, name.end(), ".lock"))
                || WORK_FOLDER.matcher(folder).results().anyMatch(name -> exists(folder, name.start(), METASTORE));
    }

    private static boolean exists(String location, int length, String rest) {
        return Files.exists(Urls.path(location.substring(0, length) + rest));
    }

    /** Returns the folders that end where a pattern's matches do. */
    private static List<String> above(String location, Pattern ends) {
        int top = Urls.top(location).length();
        return ends.matcher(location)
                .results()
                .filter(match -> match.end() >= top)
                .map(match -> location.substring(0, match.end()))
                .toList();
    }

    private boolean isTable(String folder) {
        return tableFolders.computeIfAbsent(folder, this::holdsTable);
    }

    private boolean holdsTable(String folder) {
        if (local) {
            String[] names = Urls.path(folder + METADATA).toFile().list();
            return names != null && Stream.of(names).anyMatch(TABLE_METADATA.asMatchPredicate());
        }
        try {
            return volume.list(folder + METADATA).stream().anyMatch(file -> isTableMetadata(folder, file.location()));
        } catch (FirnException e) {
            // Keys are often good for the stage's own folder alone.
            if (e.getCause() instanceof AccessDeniedException) {
                return false;
            }
            throw e;
        }
    }

    private static boolean isTableMetadata(String folder, String location) {
        return location.startsWith(folder + METADATA)
                && TABLE_METADATA
                        .matcher(location.substring(folder.length() + METADATA.length()))
                        .matches();
    }
}
