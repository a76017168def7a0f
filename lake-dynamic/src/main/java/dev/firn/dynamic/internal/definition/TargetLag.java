package dev.firn.dynamic.internal.definition;

import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How stale a table may be.
 *
 * @param seconds absent for DOWNSTREAM, and for a manual table
 * @param manual for SCHEDULER = DISABLE: only a refresh that names the table refreshes it
 */
public record TargetLag(Optional<Long> seconds, boolean manual) {
    public static final TargetLag DOWNSTREAM = new TargetLag(Optional.empty(), false);
    public static final TargetLag MANUAL = new TargetLag(Optional.empty(), true);

    private static final String OPTION = "TARGET_LAG";
    private static final Pattern SPAN = Pattern.compile("\\s*(\\d{1,9})\\s*(SECOND|MINUTE|HOUR|DAY)S?\\s*");
    private static final Map<String, Long> UNITS = Map.of("SECOND", 1L, "MINUTE", 60L, "HOUR", 3600L, "DAY", 86_400L);

    private enum Scheduler {
        ENABLE,
        DISABLE
    }

    /** Reads TARGET_LAG and SCHEDULER for a new table. */
    public static Optional<TargetLag> read(Options options, StatementContext context) {
        return read(options, Optional.empty(), context);
    }

    /** Reads them for a table that may have a lag. A scheduler that is enabled and given none goes by DOWNSTREAM. */
    public static Optional<TargetLag> read(Options options, Optional<TargetLag> current, StatementContext context) {
        Optional<TargetLag> target = options.keyword(OPTION).map(text -> parse(text, options, context));
        Optional<Scheduler> scheduler = options.choice("SCHEDULER", Scheduler.class);
        if (!scheduler.equals(Optional.of(Scheduler.DISABLE))) {
            return target.or(() ->
                    scheduler.map(enable -> current.filter(lag -> !lag.manual).orElse(DOWNSTREAM)));
        } else if (target.isPresent()) {
            throw options.invalid(OPTION, "cannot be given with SCHEDULER = DISABLE");
        }
        return Optional.of(MANUAL);
    }

    private static TargetLag parse(String text, Options options, StatementContext context) {
        if (text.equals("DOWNSTREAM")) {
            return DOWNSTREAM;
        }
        Matcher span = SPAN.matcher(text);
        if (!span.matches()) {
            throw options.invalid(OPTION, "must be DOWNSTREAM, or a time such as '5 minutes'");
        }
        long seconds = Long.parseLong(span.group(1)) * UNITS.getOrDefault(span.group(2), 1L);
        long least =
                Long.parseLong(InheritedParameter.ofAccount(ObjectParameter.MIN_TARGET_LAG_SECONDS, context.objects())
                        .value());
        if (seconds < least) {
            throw options.invalid(OPTION, "must be at least " + least + (least == 1 ? " second" : " seconds"))
                    .withRemedy(least > 1 ? "ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1 lowers that." : "");
        }
        return new TargetLag(Optional.of(seconds), false);
    }

    /** Tells whether both are times, and this is the shorter. */
    public boolean isShorterThan(TargetLag other) {
        return seconds.isPresent() && other.seconds.isPresent() && seconds.get() < other.seconds.get();
    }

    /** Returns the lag in the largest unit that divides it. */
    @Override
    public String toString() {
        return seconds.map(total -> {
                    Map.Entry<String, Long> unit = UNITS.entrySet().stream()
                            .filter(each -> total % each.getValue() == 0)
                            .max(Map.Entry.comparingByValue())
                            .orElseThrow();
                    long count = total / unit.getValue();
                    return count + " " + unit.getKey().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
                })
                .orElse(manual ? "none" : "DOWNSTREAM");
    }
}
