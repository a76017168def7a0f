package dev.firn.catalog.spi.iceberg;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the files that Firn writes in a table's folder from all others, which upkeep leaves alone. Every engine names
 * its metadata alike, so Firn's has {@code .firn} before the extension. Each name holds a UUID, and so is unique.
 */
public final class FileNames {
    private static final String UUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final Pattern TABLE_METADATA =
            Pattern.compile("metadata/\\d{5,18}-" + UUID + "\\.firn\\.metadata\\.json");
    private static final Pattern WRITER = Pattern.compile("\\d+-(\\p{XDigit}{8})-(\\p{XDigit}{4})-8");
    private static final Pattern OTHERS = Pattern.compile("data/(?:[^/]+=[^/]*/)*" + UUID
            + "-(?:\\d{5,}\\.parquet|deletes\\.parquet|deletes\\.puffin)|metadata/[^/]*" + UUID
            + "[^/]*\\.firn\\.avro");

    /** A cluster names the files that it writes for Firn, so they are known by the folder that it was given. */
    private static final Pattern ADOPTED = Pattern.compile("(?:^|/)data/(firn-" + UUID + ")/");

    /** Where the text of a UUID has its version. */
    private static final int VERSION_AT = 14;

    private FileNames() {}

    /** Returns a new folder, within a table's, for the data files that a cluster writes in Firn's place. */
    public static String adoptedFolder() {
        return "data/firn-" + java.util.UUID.randomUUID();
    }

    /** Returns the start of the names of data files that are written together: a UUID of version 8, the custom kind. */
    public static String newBatch() {
        return new StringBuilder(java.util.UUID.randomUUID().toString())
                .replace(VERSION_AT, VERSION_AT + 1, "8")
                .toString();
    }

    /** Tells whether Firn wrote a data file in storage format 1, whose UUIDs are of version 4. */
    public static boolean isDataOfFormat1(String location) {
        return isOwn("data/" + name(location)) && name(location).charAt(VERSION_AT) == '4';
    }

    /** Tells whether Firn wrote the file at a path within a table's folder. */
    public static boolean isOwn(String path) {
        return isTableMetadata(path)
                || OTHERS.matcher(path).matches()
                || ADOPTED.matcher(path).lookingAt();
    }

    /** Tells whether a data or delete file, wherever it is, has a name that Firn gives. */
    public static boolean isOwnData(String location) {
        return isOwn("data/" + name(location)) || ADOPTED.matcher(location).find();
    }

    /** Tells whether a file, wherever it is, has the name that Firn gives a table's metadata file. */
    public static boolean isOwnMetadata(String location) {
        return isTableMetadata("metadata/" + name(location));
    }

    /** Tells whether a path within a table's folder is that of one of Firn's metadata files. */
    public static boolean isTableMetadata(String path) {
        return TABLE_METADATA.matcher(path).matches();
    }

    /** Returns the number of a table's metadata file, which each commit raises by one. */
    public static long number(String location) {
        String name = name(location);
        return Long.parseLong(name.substring(0, name.indexOf('-')));
    }

    /** Returns the id of the lakehouse that wrote a table's metadata file. One of storage format 1 has none. */
    public static Optional<String> writer(String location) {
        Matcher writer = WRITER.matcher(name(location));
        return writer.lookingAt() ? Optional.of(writer.group(1) + writer.group(2)) : Optional.empty();
    }

    /** Returns what the data files that were written together have in common. */
    public static String batch(String location) {
        Matcher adopted = ADOPTED.matcher(location);
        return adopted.find() ? adopted.group(1) : name(location).replaceFirst("-\\d+\\.parquet$", "");
    }

    public static String name(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** Tells whether Firn wrote a manifest or a manifest list. */
    public static boolean isMarked(String location) {
        return location.endsWith(".firn.avro");
    }

    /** Marks the name that Iceberg chose for a manifest or a manifest list. */
    public static String marked(String name) {
        return name.replaceFirst("\\.avro$", ".firn.avro");
    }
}
