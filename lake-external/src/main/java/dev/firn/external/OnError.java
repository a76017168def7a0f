package dev.firn.external;

import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.sql.spi.syntax.Options;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ON_ERROR option.
 *
 * @param limit for SKIP_FILE the number of errors at which a file is left out; for SKIP_PERCENT the share above which it is
 */
public record OnError(Action action, long limit) {
    public static final OnError ABORT = new OnError(Action.ABORT_STATEMENT, 1);
    public static final OnError SKIP_FILE = new OnError(Action.SKIP_FILE, 1);
    private static final Pattern SKIP = Pattern.compile("SKIP_FILE(?:_([1-9]\\d{0,17})|_(\\d{1,2}|100)%)?");

    /** What becomes of a file with a bad record. */
    public enum Action {
        ABORT_STATEMENT,
        CONTINUE,
        SKIP_FILE,
        SKIP_PERCENT
    }

    public static Optional<OnError> read(Options options) {
        return options.keyword("ON_ERROR").map(word -> {
            Matcher skip = SKIP.matcher(word);
            if (skip.matches()) {
                return skip.group(2) != null
                        ? new OnError(Action.SKIP_PERCENT, Long.parseLong(skip.group(2)))
                        : new OnError(Action.SKIP_FILE, skip.group(1) == null ? 1 : Long.parseLong(skip.group(1)));
            }
            return switch (word) {
                case "ABORT_STATEMENT" -> ABORT;
                case "CONTINUE" -> new OnError(Action.CONTINUE, 0);
                default ->
                    throw options.invalid(
                            "ON_ERROR", "must be ABORT_STATEMENT, CONTINUE, SKIP_FILE, SKIP_FILE_n or 'SKIP_FILE_n%'");
            };
        });
    }

    /** Returns the option's value as a statement would give it. */
    public String spelling() {
        return switch (action) {
            case ABORT_STATEMENT -> "ABORT_STATEMENT";
            case CONTINUE -> "CONTINUE";
            case SKIP_FILE -> "SKIP_FILE_" + limit;
            case SKIP_PERCENT -> "SKIP_FILE_" + limit + "%";
        };
    }

    /** Returns the error_limit that a result shows for a file with so many records. */
    public long errorLimit(long records) {
        return switch (action) {
            case ABORT_STATEMENT, SKIP_FILE -> limit;
            case CONTINUE -> records;
            case SKIP_PERCENT -> records * limit / 100 + 1;
        };
    }

    /** Tells whether a file's good records load. Those of one that breaks off never do, so that it is tried again. */
    public boolean takes(FileTally file) {
        return file.errors() == 0
                || (!file.isAbandoned()
                        && file.errors() < file.records()
                        && file.errors() < errorLimit(file.records()));
    }
}
