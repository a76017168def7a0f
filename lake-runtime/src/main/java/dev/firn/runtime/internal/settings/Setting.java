package dev.firn.runtime.internal.settings;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.Urls;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A setting of a lakehouse. It has the same name in the builder, as a JDBC property and, in upper case after FIRN_, as an
 * environment variable.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
    static final String PREFIX = "FIRN_";
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?)\\s*(?:B|([KMGT])(?:i?B)?)?");
    private static final long MEGABYTE = 1 << 20;
    private static final int MOST_THREADS = 1024;
    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Long> ENGINE_MEMORY = size("engine_memory", 32);
    public static final Setting<Integer> ENGINE_THREADS =
            of("engine_threads", "a whole number from 1 to " + MOST_THREADS, Setting::threads);
    public static final Setting<Path> SCRATCH_DIR = of("scratch_dir", "a folder", Setting::folder);
    public static final Setting<Long> SCRATCH_SIZE = size("scratch_size", 1);
    public static final Setting<Path> CACHE_DIR = of("cache_dir", "a folder", Setting::folder);
    public static final Setting<Long> CACHE_SIZE = size("cache_size", 1);
    public static final Setting<StorageLocation> DEFAULT_VOLUME =
            of("default_volume", "a folder, or a file:// or s3:// URL", Setting::location);
    public static final Setting<String> S3_ENDPOINT = of(
            "s3_endpoint", "http[s]://host[:port]", text -> Urls.endpoint(text).toString());
    public static final Setting<String> METASTORE_USER = of("metastore_user", "some text", text -> text);

    /** A password is taken as it is, white space and all. */
    public static final Setting<String> METASTORE_PASSWORD = new Setting<>("metastore_password", "text", text -> text);

    public static final Setting<String> SECRET_KEY = of("secret_key", "some text", text -> text);

    private final String key;
    private final String expected;
    private final Function<String, T> parser;

    private Setting(String key, String expected, Function<String, T> parser) {
        this.key = key;
        this.expected = expected;
        this.parser = parser;
        ALL.add(this);
    }

    private static <T> Setting<T> of(String key, String expected, Function<String, T> parser) {
        return new Setting<>(key, expected, text -> {
            require(!text.isBlank());
            return parser.apply(text.strip());
        });
    }

    private static Setting<Long> size(String key, int leastMegabytes) {
        return of(
                key,
                "a size of at least " + leastMegabytes + "MB, such as 512MB or 2GB",
                text -> bytes(text, leastMegabytes * MEGABYTE));
    }

    public static List<Setting<?>> all() {
        return List.copyOf(ALL);
    }

    /** Returns the setting with this name, in any case. */
    static Setting<?> named(String name) {
        return ALL.stream()
                .filter(setting -> setting.key.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_OPTION
                        .error("Setting " + name + " is not known")
                        .withRemedy("The settings are "
                                + String.join(
                                        ", ", ALL.stream().map(Setting::key).toList()) + "."));
    }

    public String key() {
        return key;
    }

    String variable() {
        return PREFIX + key.toUpperCase(Locale.ROOT);
    }

    T parse(String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | ArithmeticException | FirnException e) {
            throw badValue().causedBy(e);
        }
    }

    /** Returns the error for a value that this setting cannot take. It leaves the value out, as that may be a secret. */
    public FirnException badValue() {
        return ErrorCode.INVALID_OPTION.error("Setting " + key + " (" + variable() + ") must be " + expected);
    }

    private static long bytes(String text, long least) {
        Matcher size = SIZE.matcher(text);
        require(size.matches());
        int power = size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
        long bytes = new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(1024).pow(power))
                .toBigInteger()
                .longValueExact();
        require(bytes >= least);
        return bytes;
    }

    private static int threads(String text) {
        int threads = Integer.parseInt(text);
        require(threads >= 1 && threads <= MOST_THREADS);
        return threads;
    }

    private static Path folder(String text) {
        require(!text.contains("://"));
        return Path.of(text).toAbsolutePath().normalize();
    }

    private static StorageLocation location(String text) {
        return text.contains("://") ? StorageLocation.of(text) : StorageLocation.local(folder(text));
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
    }
}
