package dev.firn.runtime.internal.settings;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.spi.Suggestions;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.Urls;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checked settings of a lakehouse. One that is absent takes the default of the part that it is for. */
public record Settings(
        Optional<Long> engineMemory,
        Optional<Integer> engineThreads,
        Optional<Path> scratchDir,
        Optional<Long> scratchSize,
        Optional<Path> cacheDir,
        Optional<Long> cacheSize,
        Optional<StorageLocation> defaultVolume,
        Optional<String> s3Endpoint,
        Optional<String> metastoreUser,
        Optional<String> metastorePassword,
        Optional<String> secretKey,
        Map<String, String> environment) {

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?)\\s*(?:B|([KMGT])(?:i?B)?)?");
    private static final long MEGABYTE = 1 << 20;
    private static final int MOST_THREADS = 1024;

    /** Reads the settings given by name, and takes the others from the environment. */
    public static Settings of(Map<String, String> given, Map<String, String> environment) {
        Map<Setting, String> texts = fromEnvironment(environment);
        given.forEach((name, value) -> texts.put(named(name), value));
        Reader read = new Reader(texts);
        return new Settings(
                read.size(Setting.ENGINE_MEMORY, 32),
                read.as(Setting.ENGINE_THREADS, "a whole number from 1 to " + MOST_THREADS, Settings::threads),
                read.as(Setting.SCRATCH_DIR, "a folder", Settings::folder),
                read.size(Setting.SCRATCH_SIZE, 1),
                read.as(Setting.CACHE_DIR, "a folder", Settings::folder),
                read.size(Setting.CACHE_SIZE, 1),
                read.as(Setting.DEFAULT_VOLUME, "a folder, or a file:// or s3:// URL", Settings::location),
                read.as(
                        Setting.S3_ENDPOINT,
                        "http[s]://host[:port]",
                        text -> Urls.endpoint(text).toString()),
                read.as(Setting.METASTORE_USER, "some text", text -> text),
                Optional.ofNullable(texts.get(Setting.METASTORE_PASSWORD)),
                read.as(Setting.SECRET_KEY, "some text", text -> text),
                environment);
    }

    /** Other programs own FIRN_ variables too, so an unknown one is refused only when it looks like a slip. */
    private static Map<Setting, String> fromEnvironment(Map<String, String> environment) {
        Map<Setting, String> texts = new EnumMap<>(Setting.class);
        List<String> known = Arrays.stream(Setting.values()).map(Setting::name).toList();
        environment.forEach((variable, value) -> {
            if (!variable.startsWith(Setting.PREFIX) || value.isEmpty()) {
                return;
            }
            String name = variable.substring(Setting.PREFIX.length());
            if (known.contains(name)) {
                texts.put(Setting.valueOf(name), value);
                return;
            }
            for (Setting setting : Setting.values()) {
                if (Suggestions.editDistance(name, setting.name()) <= 2) {
                    throw ErrorCode.INVALID_OPTION
                            .error("Environment variable " + variable + " is not a setting")
                            .withRemedy("Did you mean " + setting.variable() + "?");
                }
            }
        });
        return texts;
    }

    private static Setting named(String name) {
        List<Setting> all = List.of(Setting.values());
        return all.stream()
                .filter(setting -> setting.key().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_OPTION
                        .error("Setting " + name + " is not known")
                        .withRemedy("The settings are "
                                + String.join(
                                        ", ", all.stream().map(Setting::key).toList()) + "."));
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

    @Override
    public String toString() {
        return "Settings[hidden]";
    }

    /** Its errors never repeat a value, which may hold a secret. */
    private record Reader(Map<Setting, String> texts) {
        Optional<Long> size(Setting setting, int leastMegabytes) {
            return as(
                    setting,
                    "a size of at least " + leastMegabytes + "MB, such as 512MB or 2GB",
                    text -> bytes(text, leastMegabytes * MEGABYTE));
        }

        <T> Optional<T> as(Setting setting, String expected, Function<String, T> parser) {
            try {
                return Optional.ofNullable(texts.get(setting)).map(text -> {
                    require(!text.isBlank());
                    return parser.apply(text.strip());
                });
            } catch (IllegalArgumentException | ArithmeticException | FirnException e) {
                throw ErrorCode.INVALID_OPTION
                        .error("Setting " + setting.key() + " (" + setting.variable() + ") must be " + expected)
                        .causedBy(e);
            }
        }
    }
}
