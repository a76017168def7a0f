package dev.firn.catalog.spi.metastore;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL of PostgreSQL, with the part that may hold a password taken off. The driver logs the URLs that it is
 * given, and so is given only the address.
 *
 * @param address the URL up to its parameters, which is safe to show
 */
public record PostgresUrl(String address, Map<String, String> parameters) {
    private static final String PREFIX = "jdbc:postgresql:";
    private static final String HOST = "(?:\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::\\d{1,5})?";
    private static final Pattern URL = Pattern.compile(
            "(?i)" + PREFIX + "(//" + HOST + "(?:," + HOST + ")*/[^/?@;&=:\\s]*)(?:\\?(.*))?", Pattern.DOTALL);

    /** Tells whether a text is meant to be such a URL. */
    public static boolean matches(String text) {
        return text.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    public static PostgresUrl parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw invalid();
        }
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : Objects.requireNonNullElse(url.group(2), "").split("&", -1)) {
            String[] parts = parameter.split("=", 2);
            String value = parts.length == 2 ? decode(parts[1]) : "";
            // After a wrong separator, the password would be part of a value that errors repeat.
            if (!parts[0].endsWith("password") && value.toLowerCase(Locale.ROOT).contains("password=")) {
                throw invalid();
            } else if (!parameter.isEmpty()) {
                parameters.put(parts[0], value);
            }
        }
        return new PostgresUrl(PREFIX + url.group(1), Map.copyOf(parameters));
    }

    /** Returns this URL with a parameter that it lacks, if there is a value for it. */
    public PostgresUrl orElse(String name, Optional<String> value) {
        Map<String, String> more = new HashMap<>(parameters);
        value.ifPresent(text -> more.putIfAbsent(name, text));
        return new PostgresUrl(address, Map.copyOf(more));
    }

    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid();
        }
    }

    private static FirnException invalid() {
        return ErrorCode.INVALID_OPTION
                .error("The lakehouse location is not a JDBC URL of PostgreSQL")
                .withRemedy("Write jdbc:postgresql://host[:port]/database[?user=...&password=...], with % escapes.");
    }

    @Override
    public String toString() {
        return address;
    }
}
