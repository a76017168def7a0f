package dev.firn.statement.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Options;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.BiFunction;

/** What ALTER SESSION can set. Values are kept as text, in one spelling. */
public enum SessionParameter {
    TIMEZONE("UTC", SessionParameter::zone),
    WEEK_START("0", (options, name) -> options.integer(name, 0, 7)),
    AUTOCOMMIT("true", Options::flag),
    TRANSACTION_ABORT_ON_ERROR("false", Options::flag),
    ERROR_ON_NONDETERMINISTIC_MERGE("true", Options::flag),
    ERROR_ON_NONDETERMINISTIC_UPDATE("false", Options::flag),
    QUERY_TAG("", Options::text);

    private final String initial;

    @SuppressWarnings("ImmutableEnumChecker") // The readers have no state.
    private final BiFunction<Options, String, Optional<?>> reader;

    SessionParameter(String initial, BiFunction<Options, String, Optional<?>> reader) {
        this.initial = initial;
        this.reader = reader;
    }

    public String initial() {
        return initial;
    }

    /** Reads and checks this parameter's value, if the options set it. */
    public Optional<String> read(Options options) {
        return reader.apply(options, name()).map(Object::toString);
    }

    private static Optional<String> zone(Options options, String name) {
        return options.text(name)
                .map(zone -> ZoneId.getAvailableZoneIds().stream()
                        .filter(zone::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_OPTION
                                .error("Unknown time zone '" + zone + "'")
                                .at(options.position(name))
                                .withRemedy("Use an IANA name, such as 'Europe/Oslo'.")));
    }
}
