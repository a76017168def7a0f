package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of locations. As in Iceberg, Spark and Trino, a location is a scheme and a raw path: nothing in it is
 * percent-encoded. No message repeats a URL that may hold a password.
 */
public final class Urls {
    private static final Pattern BUCKET = Pattern.compile("\\w+://([A-Za-z0-9][\\w.-]*)(?:/(.*))?", Pattern.DOTALL);
    private static final Pattern FILE = Pattern.compile("(?i)file:(?://)?+((?:/|\\.\\.?(?:/|$)).*)", Pattern.DOTALL);
    private static final Pattern SERVER =
            Pattern.compile("([A-Za-z][\\w+.-]*)://((?:[\\w-]+@)?[\\w.-]*(?::\\d{1,5})?)(?:/(.*))?", Pattern.DOTALL);
    private static final Pattern AZURE =
            Pattern.compile("(?i)azure://([a-z0-9]+)\\.(?:blob|dfs)\\.([\\w.-]+)/([\\w-]+)(?:/(.*))?", Pattern.DOTALL);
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

    /** Follows the symbolic links in as much of a path as exists. The rest of the path is kept as it is. */
    public static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : realPath(parent).resolve(path.getFileName()).normalize();
        }
    }

    /** Checks the URL of a provider's folder, and returns its one absolute form, with a closing slash. */
    static String folder(StorageProvider provider, String url) {
        StorageProvider named = provider == StorageProvider.HDFS ? forHadoop(url) : StorageProvider.ofUrl(url);
        if (named != provider && !(named.isS3() && provider.isS3())) {
            throw invalid("The URL of a " + provider + " location must start with " + provider.scheme() + "://");
        }
        return asFolder(
                switch (provider) {
                    case LOCAL -> of(path(url).toAbsolutePath().normalize());
                    case HDFS -> onServer(url);
                    case AZURE -> inAzure(url);
                    default -> named.scheme() + "://" + bucket(url) + "/" + relative(key(url));
                });
    }

    /**
     * Returns Firn's own provider for a URL's scheme, if there is one. All other schemes, such as s3a, go to Hadoop.
     */
    private static StorageProvider forHadoop(String url) {
        return StorageProvider.find(url)
                .filter(other -> url.toLowerCase(Locale.ROOT).startsWith(other.scheme() + ":"))
                .orElse(StorageProvider.HDFS);
    }

    private static String onServer(String url) {
        Matcher parts = SERVER.matcher(url);
        if (!parts.matches()) {
            throw invalid("The location does not name a server and a folder")
                    .withRemedy("Write scheme://host[:port]/path/, with no password.");
        }
        return parts.group(1).toLowerCase(Locale.ROOT) + "://" + parts.group(2) + "/"
                + relative(Objects.requireNonNullElse(parts.group(3), ""));
    }

    private static String inAzure(String url) {
        String folder = onServer(url);
        if (folder.startsWith("azure:") && !AZURE.matcher(folder).matches()) {
            throw invalid("The location does not name an Azure container")
                    .withRemedy("Write azure://account.blob.core.windows.net/container/path/.");
        }
        return folder;
    }

    /** Returns a location's folder as Iceberg metadata holds it, which is how other engines know it. */
    public static String inMetadata(StorageLocation location) {
        Matcher azure = AZURE.matcher(location.url());
        return azure.matches()
                ? azure.replaceFirst("abfss://$3@$1.dfs.$2/$4")
                : location.url().replaceFirst("^s3(compat|gov|china):", "s3:").replaceFirst("^gcs:", "gs:");
    }

    /** Returns a remote location up to the slash after its bucket or server. */
    public static String top(String location) {
        return location.substring(0, location.indexOf('/', location.indexOf("://") + 3) + 1);
    }

    /** Returns the folder of a file, with its closing slash. */
    public static String parent(String location) {
        return location.substring(0, location.lastIndexOf('/') + 1);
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
        // Windows and Azure take a backslash for a slash.
        for (String part : path.replace('\\', '/').split("/", -1)) {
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
