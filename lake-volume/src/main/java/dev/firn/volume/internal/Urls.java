package dev.firn.volume.internal;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of locations. As in Iceberg, Spark and Trino, a location is a scheme and a raw path: nothing in it is
 * percent-encoded. No message repeats a URL that may hold a password.
 */
public final class Urls {
    private static final Pattern BUCKET = Pattern.compile("\\w+://([A-Za-z0-9][\\w.-]*)(?:/(.*))?", Pattern.DOTALL);
    private static final Pattern FILE = Pattern.compile("(?i)file:(?://)?+((?:/|\\.\\.?(?:/|$)).*)", Pattern.DOTALL);
    private static final Pattern DRIVE = Pattern.compile("^/(?=[A-Za-z]:/)");

    private Urls() {}

    /** Returns the location of an absolute path. */
    public static String of(Path path) {
        String text = path.toString().replace(File.separatorChar, '/');
        return "file://" + (text.startsWith("/") ? "" : "/") + text;
    }

    /** Returns the path of a {@code file:} location, or of one with no scheme. */
    public static Path path(String location) {
        Matcher file = FILE.matcher(location.startsWith("/") ? "file://" + location : location);
        if (!file.matches()) {
            throw invalid("The location does not name a local file or folder")
                    .withRemedy("Write file:///absolute/path/ or file://./relative/path/.");
        }
        try {
            return Path.of(
                    File.separatorChar == '/'
                            ? file.group(1)
                            : DRIVE.matcher(file.group(1)).replaceFirst(""));
        } catch (InvalidPathException e) {
            throw invalid("'" + location + "' is not a valid path").causedBy(e);
        }
    }

    /** Returns the absolute form, with a closing slash, of a local folder's URL. */
    public static String localFolder(String url) {
        return asFolder(of(path(url).toAbsolutePath().normalize()));
    }

    /** Checks the URL of a folder in a bucket, and returns it with this scheme and a closing slash. */
    public static String bucketFolder(String scheme, String url) {
        return asFolder(scheme + "://" + bucket(url) + "/" + relative(key(url)));
    }

    /** Returns the bucket that a location names. */
    public static String bucket(String location) {
        return inBucket(location).group(1);
    }

    /** Returns the path of a location within its bucket. */
    public static String key(String location) {
        String key = inBucket(location).group(2);
        return key == null ? "" : key;
    }

    /** Returns a path unchanged if it cannot lead out of the folder that it is appended to. */
    public static String relative(String path) {
        boolean climbs = path.startsWith("/") || path.indexOf('\0') >= 0;
        for (String part : path.replace(File.separatorChar, '/').split("/", -1)) {
            climbs |= part.equals("..") || part.equals(".");
        }
        if (climbs) {
            throw invalid("Path '" + path + "' is not a plain relative path")
                    .withRemedy("Write it without a leading slash, '.' or '..'.");
        }
        return path;
    }

    /** Checks a server's address. One without a scheme means HTTPS. */
    public static URI endpoint(String text) {
        FirnException invalid = invalid("The S3 endpoint is not a server's address")
                .withRemedy("Write host[:port] or http[s]://host[:port], with no user name or password.");
        try {
            URI uri = new URI(text.contains("://") ? text : "https://" + text);
            boolean web = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (!web || uri.getHost() == null || uri.getUserInfo() != null || uri.getQuery() != null) {
                throw invalid;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw invalid;
        }
    }

    /** Returns a path with a closing slash. The empty path stays empty. */
    public static String asFolder(String path) {
        return path.isEmpty() || path.endsWith("/") ? path : path + "/";
    }

    private static Matcher inBucket(String location) {
        Matcher matcher = BUCKET.matcher(location);
        if (!matcher.matches()) {
            throw invalid("The location does not name a bucket").withRemedy("Write s3://bucket/path/.");
        }
        return matcher;
    }

    private static FirnException invalid(String problem) {
        return ErrorCode.INVALID_OPTION.error(problem);
    }
}
