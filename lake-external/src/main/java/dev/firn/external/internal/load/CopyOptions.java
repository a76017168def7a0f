package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.external.LoadOptions;
import dev.firn.external.OnError;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options of COPY INTO a table, but for its format.
 *
 * @param files the names that FILES gives
 * @param metadata the name of a metadata column, by that of the column that gets it
 * @param truncates whether long strings are cut to fit
 * @param validation the VALIDATION_MODE: how many rows to return, or {@link #ERRORS}
 */
public record CopyOptions(
        Optional<List<String>> files,
        FileFilter filter,
        Optional<OnError> onError,
        LoadOptions.Match match,
        Map<Identifier, String> metadata,
        boolean force,
        boolean loadUncertainFiles,
        boolean purge,
        boolean truncates,
        long sizeLimit,
        boolean failedOnly,
        OptionalLong validation) {
    static final long ERRORS = -1;
    /** As {@link #ERRORS}, and in the files that were loaded in part too. */
    static final long ALL_ERRORS = -2;

    public static final String MATCH = "MATCH_BY_COLUMN_NAME";
    private static final Pattern ROWS = Pattern.compile("RETURN_([1-9]\\d{0,17})_ROWS");

    private enum LoadMode {
        FULL_INGEST,
        ADD_FILES_COPY
    }

    static CopyOptions read(Options options) {
        if (options.choice("LOAD_MODE", LoadMode.class).equals(Optional.of(LoadMode.ADD_FILES_COPY))) {
            throw ErrorCode.UNSUPPORTED
                    .error("LOAD_MODE = ADD_FILES_COPY is not supported")
                    .at(options.position("LOAD_MODE"))
                    .withRemedy("FULL_INGEST loads the same rows.");
        }
        Optional<Boolean> truncates = options.flag("TRUNCATECOLUMNS");
        Optional<Boolean> enforces = options.flag("ENFORCE_LENGTH");
        if (truncates.isPresent() && truncates.equals(enforces)) {
            throw options.invalid("ENFORCE_LENGTH", "contradicts TRUNCATECOLUMNS");
        }
        return new CopyOptions(
                options.texts("FILES"),
                FileFilter.read(options),
                ErrorLimits.read(options),
                options.choice(MATCH, LoadOptions.Match.class).orElse(LoadOptions.Match.NONE),
                metadata(options),
                options.flag("FORCE").orElse(false),
                options.flag("LOAD_UNCERTAIN_FILES").orElse(false),
                options.flag("PURGE").orElse(false),
                truncates.orElse(!enforces.orElse(true)),
                bytes("SIZE_LIMIT", options).orElse(Long.MAX_VALUE),
                options.flag("RETURN_FAILED_ONLY").orElse(false),
                validation(options));
    }

    /** Reads a number of bytes. */
    public static Optional<Long> bytes(String name, Options options) {
        return options.value(name)
                .filter(value -> !value.equals(new Option.Word(Name.of("NULL"))))
                .map(value -> {
                    if (value instanceof Option.Numeric numeric
                            && numeric.number().toPlainString().matches("\\d{1,18}")) {
                        return numeric.number().longValue();
                    }
                    throw options.invalid(name, "must be a whole number of bytes");
                });
    }

    private static Map<Identifier, String> metadata(Options options) {
        Map<Identifier, String> metadata = new LinkedHashMap<>();
        options.group("INCLUDE_METADATA")
                .ifPresent(group -> group.remaining()
                        .forEach(column -> metadata.put(
                                new Identifier(column, group.position(column)),
                                group.keyword(column).orElseThrow())));
        return metadata;
    }

    private static OptionalLong validation(Options options) {
        return options.keyword("VALIDATION_MODE")
                .map(word -> {
                    Matcher rows = ROWS.matcher(word);
                    if (rows.matches()) {
                        return OptionalLong.of(Long.parseLong(rows.group(1)));
                    } else if (word.equals("RETURN_ERRORS") || word.equals("RETURN_ALL_ERRORS")) {
                        return OptionalLong.of(word.equals("RETURN_ERRORS") ? ERRORS : ALL_ERRORS);
                    }
                    throw options.invalid(
                            "VALIDATION_MODE", "must be RETURN_n_ROWS, RETURN_ERRORS or RETURN_ALL_ERRORS");
                })
                .orElse(OptionalLong.empty());
    }
}
