package dev.firn.external.internal.stage;

import dev.firn.sql.spi.syntax.Options;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Which files count, by their names. */
public final class FileFilter {
    /** What Hadoop, Spark and desktops leave beside data files. */
    private static final Pattern MARKER = Pattern.compile(
            "_SUCCESS|_(common_)?metadata|_(started|committed)_\\w+|\\.DS_Store|\\..*\\.crc|.*_\\$folder\\$");

    private final Optional<Pattern> pattern;

    public FileFilter(Optional<String> pattern) {
        this.pattern = pattern.map(Pattern::compile);
    }

    /** Reads the PATTERN option. */
    public static FileFilter read(Options options) {
        try {
            return new FileFilter(options.text("PATTERN"));
        } catch (PatternSyntaxException e) {
            throw options.invalid("PATTERN", "is not a regular expression: " + e.getDescription())
                    .withRemedy("To take the files that end in .csv, write '.*[.]csv'.");
        }
    }

    public Optional<String> pattern() {
        return pattern.map(Pattern::pattern);
    }

    /** Tells whether the pattern, if there is one, matches the whole name. */
    boolean matches(String name) {
        return pattern.map(regex -> regex.matcher(name).matches()).orElse(true);
    }

    /** Tells whether a file matches, and is not just a marker. */
    public boolean holdsData(String name) {
        return matches(name)
                && !MARKER.matcher(name.substring(name.lastIndexOf('/') + 1)).matches();
    }
}
