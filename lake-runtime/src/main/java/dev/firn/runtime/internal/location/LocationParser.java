package dev.firn.runtime.internal.location;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.Urls;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the location of a lakehouse. A URL may hold a password, so no error repeats one. */
public final class LocationParser {
    private static final Pattern URL = Pattern.compile("(?i)jdbc:|[a-z][a-z0-9+.-]+://");
    private static final String REMEDY =
            "Give a folder's path, s3://bucket/path, or jdbc:postgresql://host[:port]/database.";

    /** Mistakes in a location that would otherwise create a new, empty lakehouse in an oddly named folder. */
    private static final Map<Pattern, String> MISTAKES = new LinkedHashMap<>();

    static {
        MISTAKES.put(Pattern.compile("[?;&][\\w.-]+=|[?;]$"), "has parameters, which only PostgreSQL's URL takes");
        MISTAKES.put(Pattern.compile("^//[^/]"), "starts with a host, though Firn has no server to connect to");
        MISTAKES.put(Pattern.compile("^(?!file:)(\\w{2,})?:"), "starts with a scheme that Firn does not know");
        MISTAKES.put(Pattern.compile("^(~(/|$)|\\$)"), "starts with ~ or a variable, which only a shell expands");
        MISTAKES.put(Pattern.compile("^\\s|\\s$"), "starts or ends with white space");
    }

    private LocationParser() {}

    /** Parses a location. It connects to nothing. */
    public static LakehouseLocation home(String location) {
        if (PostgresUrl.matches(location)) {
            return new LakehouseLocation.Postgres(PostgresUrl.parse(location));
        }
        Optional<StorageProvider> provider =
                URL.matcher(location).lookingAt() ? StorageProvider.find(location) : Optional.empty();
        if (provider.isEmpty() || provider.get() == StorageProvider.LOCAL) {
            return new LakehouseLocation.Folder(folder(location));
        } else if (provider.get().isS3()) {
            return new LakehouseLocation.Bucket(bucket(location));
        }
        throw ErrorCode.UNSUPPORTED
                .error("A lakehouse whose metastore is in " + provider.get() + " is not supported")
                .withRemedy(REMEDY + " Its tables can still be there.");
    }

    /** Returns a location without whatever in it may be secret. */
    public static String shown(String location) {
        return PostgresUrl.matches(location) ? PostgresUrl.parse(location).address() : location;
    }

    private static StorageLocation bucket(String location) {
        // A parameter, which may be a key, would become part of the folder's name and show in messages.
        if (location.contains("?")) {
            throw ErrorCode.INVALID_OPTION
                    .error("The location of a lakehouse in a bucket takes no parameters")
                    .withRemedy("Use the AWS_* variables, and the setting s3_endpoint.");
        }
        return StorageLocation.of(location);
    }

    private static Path folder(String location) {
        Path folder = path(location).toAbsolutePath().normalize();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw ErrorCode.INVALID_OPTION
                    .error("The lakehouse location " + folder + " is a file")
                    .withRemedy(REMEDY);
        }
        if (!Files.exists(folder)) {
            MISTAKES.forEach((pattern, problem) -> {
                if (pattern.matcher(location).find()) {
                    throw ErrorCode.INVALID_OPTION
                            .error("The lakehouse location names no folder that exists, and " + problem)
                            .withRemedy(REMEDY + " Settings go in properties, and USE chooses a database."
                                    + " If this is the folder's name, make the folder first.");
                }
            });
        }
        return folder;
    }

    private static Path path(String location) {
        if (location.startsWith("file:")) {
            return Urls.path(location);
        }
        try {
            if (location.isBlank() || URL.matcher(location).lookingAt()) {
                throw new InvalidPathException("", "empty, or a URL");
            }
            return Path.of(location);
        } catch (InvalidPathException e) {
            throw ErrorCode.INVALID_OPTION
                    .error("The lakehouse location is of no known kind")
                    .withRemedy(REMEDY);
        }
    }
}
