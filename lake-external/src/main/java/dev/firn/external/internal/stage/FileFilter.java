package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.sql.spi.syntax.Options;
import java.util.Optional;
import java.util.function.BiFunction;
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
        return of(options.text("PATTERN"), options::invalid);
    }

    /** Returns the filter for a PATTERN, or the error that the function makes of the option's name and a complaint. */
    public static FileFilter of(Optional<String> pattern, BiFunction<String, String, FirnException> invalid) {
        try {
            return new FileFilter(pattern);
        } catch (PatternSyntaxException e) {
            throw invalid.apply("PATTERN", "is not a regular expression: " + e.getDescription())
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
