package dev.firn.external;

import dev.firn.api.ColumnSpec;
import dev.firn.api.spi.annotation.Internal;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How files are loaded into a table, by {@code Session.load} or by a pipe. Each method sets the option of COPY with that name,
 * and returns a new object.
 *
 * <pre>{@code
 * LoadOptions.defaults().format(FileFormatSpec.csv().dateFormat("DD/MM/YYYY")).onError(OnError.CONTINUE)
 * }</pre>
 */
public final class LoadOptions {
    private static final LoadOptions DEFAULTS = new LoadOptions(Optional.empty(), Map.of());
    private static final String METADATA = "INCLUDE_METADATA";

    private final Optional<FileFormatSpec> format;
    private final Map<String, Object> options;

    /** How the fields of a file are matched to the columns of the table. */
    public enum Match {
        /** By position, or the whole record into one column, unless AUTO_DETECT finds a header. */
        NONE,
        /** By their exact names. */
        CASE_SENSITIVE,
        /** By their names in any case. */
        CASE_INSENSITIVE
    }

    private LoadOptions(Optional<FileFormatSpec> format, Map<String, Object> options) {
        this.format = format;
        this.options = options;
    }

    /** Returns the options with nothing set. */
    public static LoadOptions defaults() {
        return DEFAULTS;
    }

    /** Returns the format, if one has been set. */
    public Optional<FileFormatSpec> format() {
        return format;
    }

    /** Sets the format of all the files. {@code Session.load} still works out the options that the format leaves unset. */
    public LoadOptions format(FileFormatSpec format) {
        return new LoadOptions(Optional.of(format), options);
    }

    /** Says what a bad record does. By default it fails {@code Session.load}, and makes a pipe skip its file. */
    public LoadOptions onError(OnError onError) {
        return with("ON_ERROR", onError.toString());
    }

    /** Says how fields are matched to columns. */
    public LoadOptions matchByColumnName(Match match) {
        return with("MATCH_BY_COLUMN_NAME", match.name());
    }

    /** Loads only the files whose whole path matches a regular expression. */
    public LoadOptions pattern(String regex) {
        return with("PATTERN", regex);
    }

    /** Cuts strings that are too long for their columns, in place of an error. */
    public LoadOptions truncateColumns(boolean truncate) {
        return with("TRUNCATECOLUMNS", truncate);
    }

    /** Fills a column with a metadata column such as {@code METADATA$FILENAME}. Fields must be matched by name. */
    public LoadOptions includeMetadata(String column, String metadataColumn) {
        Map<Object, Object> columns = new TreeMap<>((Map<?, ?>) options.getOrDefault(METADATA, Map.of()));
        columns.put(ColumnSpec.nameOf(column), metadataColumn);
        return with(METADATA, Collections.unmodifiableMap(columns));
    }

    /** Loads files that have been loaded before, which repeats their rows. A pipe refuses it. */
    public LoadOptions force(boolean force) {
        return with("FORCE", force);
    }

    /** Loads files that are older than the load history. A pipe refuses it. */
    public LoadOptions loadUncertainFiles(boolean load) {
        return with("LOAD_UNCERTAIN_FILES", load);
    }

    /** Deletes each file that was loaded whole, after the commit. A pipe refuses it. */
    public LoadOptions purge(boolean purge) {
        return with("PURGE", purge);
    }

    private LoadOptions with(String name, Object value) {
        return new LoadOptions(format, OptionText.with(options, name, value));
    }

    /** Returns what has been set but for the format, by the names in SQL. */
    @Internal
    public Map<String, Object> copyOptions() {
        return options;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LoadOptions that && format.equals(that.format) && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return Objects.hash(format, options);
    }

    /** Returns the options as a COPY statement has them. */
    @Override
    public String toString() {
        return (format.map(spec -> "FILE_FORMAT = (" + spec.sql() + ") ").orElse("") + OptionText.of(options)).strip();
    }
}
