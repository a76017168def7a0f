package dev.firn.runtime.internal.lake;

import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.Urls;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads the location of a lakehouse. A URL may hold a password, so no error repeats one. */
public final class Locations {
    private static final Pattern NOT_BUILT = Pattern.compile("(?i)s3(a|compat)?://|jdbc:postgresql:");
    private static final Pattern URL = Pattern.compile("(?i)jdbc:|[a-z][a-z0-9+.-]+://");
    private static final String REMEDY = "Give the path of a local folder; its tables can still be in a bucket.";

    private Locations() {}

    /** Returns the absolute path of the folder that a path or a {@code file:} URL names. */
    public static Path folder(String location) {
        if (NOT_BUILT.matcher(location).lookingAt()) {
            throw ErrorCode.UNSUPPORTED
                    .error("A lakehouse whose catalog is in a bucket or in PostgreSQL is not supported")
                    .withRemedy(REMEDY);
        }
        Path folder = path(location).toAbsolutePath().normalize();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw ErrorCode.INVALID_OPTION
                    .error("The lakehouse location " + folder + " is a file")
                    .withRemedy(REMEDY);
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
                    .error("The lakehouse location is not a folder's path")
                    .withRemedy(REMEDY);
        }
    }
}
