package dev.firn.external.internal.load;

import dev.firn.external.OnError;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.sql.spi.syntax.Options;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the option ON_ERROR, and applies it to a file. */
public final class ErrorLimits {
    private static final Pattern SKIP = Pattern.compile("SKIP_FILE(?:_([1-9]\\d{0,17})|_(\\d{1,2}|100)%)?");

    private ErrorLimits() {}

    public static Optional<OnError> read(Options options) {
        return options.keyword("ON_ERROR").map(word -> {
            Matcher skip = SKIP.matcher(word);
            if (skip.matches()) {
                return skip.group(2) != null
                        ? OnError.skipFileAbovePercent(Integer.parseInt(skip.group(2)))
                        : OnError.skipFileAt(skip.group(1) == null ? 1 : Long.parseLong(skip.group(1)));
            }
            return switch (word) {
                case "ABORT_STATEMENT" -> OnError.ABORT;
                case "CONTINUE" -> OnError.CONTINUE;
                default ->
                    throw options.invalid(
                            "ON_ERROR", "must be ABORT_STATEMENT, CONTINUE, SKIP_FILE, SKIP_FILE_n or 'SKIP_FILE_n%'");
            };
        });
    }

    /** Returns the number of errors at which a file with so many records is left out. */
    static long limit(OnError onError, long records) {
        return switch (onError.action()) {
            case ABORT_STATEMENT, SKIP_FILE -> onError.limit();
            case CONTINUE -> records;
            case SKIP_PERCENT -> records * onError.limit() / 100 + 1;
        };
    }

    /** Tells whether a file's good records load. Those of a file that breaks off never do, so that it is tried again. */
    public static boolean takes(OnError onError, FileTally file) {
        return file.errors() == 0
                || (!file.isAbandoned()
                        && file.errors() < file.records()
                        && file.errors() < limit(onError, file.records()));
    }
}
