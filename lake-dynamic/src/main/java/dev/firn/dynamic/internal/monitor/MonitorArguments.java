package dev.firn.dynamic.internal.monitor;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.resolve.TableArguments;
import java.util.Locale;
import java.util.function.Predicate;

/** The arguments that the monitoring functions share. */
final class MonitorArguments {
    private static final long DEFAULT_LIMIT = 100;
    private static final long MOST_RESULTS = 10_000;

    private MonitorArguments() {}

    static int limit(TableArguments arguments) {
        long limit = arguments.value("RESULT_LIMIT", SqlType.BIGINT, Long.class).orElse(DEFAULT_LIMIT);
        if (limit < 1 || limit > MOST_RESULTS) {
            throw ErrorCode.INVALID_ARGUMENT.error("RESULT_LIMIT must be from 1 to " + MOST_RESULTS);
        }
        return (int) limit;
    }

    /** Returns the test of NAME, which is any tail of a full name, and of NAME_PREFIX, both in any case. */
    static Predicate<Name> names(TableArguments arguments) {
        String tail = arguments.text("NAME").map(text -> "." + folded(text)).orElse("");
        String prefix = folded(arguments.text("NAME_PREFIX").orElse(""));
        return name -> ("." + folded(name.toString())).endsWith(tail)
                && folded(name.toString()).startsWith(prefix);
    }

    private static String folded(String name) {
        return name.replace("\"", "").toUpperCase(Locale.ROOT);
    }

    static boolean flag(TableArguments arguments, String name) {
        return arguments.value(name, SqlType.BOOLEAN, Boolean.class).orElse(false);
    }
}
