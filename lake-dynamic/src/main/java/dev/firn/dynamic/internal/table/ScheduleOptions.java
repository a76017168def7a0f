package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads TARGET_LAG, SCHEDULER and the warehouses. */
final class ScheduleOptions {
    static final String TARGET_LAG = "TARGET_LAG";
    static final String WAREHOUSE = "WAREHOUSE";
    static final String INITIALIZATION_WAREHOUSE = "INITIALIZATION_WAREHOUSE";
    private static final Pattern TIME = Pattern.compile("\\s*(\\d{1,9})\\s*(SECOND|MINUTE|HOUR|DAY)S?\\s*");

    private enum Scheduler {
        ENABLE,
        DISABLE
    }

    private ScheduleOptions() {}

    /** Reads the lag of a table that may have one already. A scheduler that is enabled and given none goes by DOWNSTREAM. */
    static Optional<TargetLag> lag(Options options, Optional<TargetLag> current) {
        Optional<TargetLag> target = options.keyword(TARGET_LAG).map(text -> parse(text, options));
        Optional<Scheduler> scheduler = options.choice("SCHEDULER", Scheduler.class);
        if (!scheduler.equals(Optional.of(Scheduler.DISABLE))) {
            return target.or(() ->
                    scheduler.map(enable -> current.filter(lag -> !lag.manual()).orElse(TargetLag.DOWNSTREAM)));
        } else if (target.isPresent()) {
            throw options.invalid(TARGET_LAG, "cannot be given with SCHEDULER = DISABLE");
        }
        return Optional.of(TargetLag.MANUAL);
    }

    private static TargetLag parse(String text, Options options) {
        if (text.equals("DOWNSTREAM")) {
            return TargetLag.DOWNSTREAM;
        }
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw options.invalid(TARGET_LAG, "must be DOWNSTREAM, or a time such as '5 minutes'");
        }
        return TargetLag.of(Duration.of(Long.parseLong(time.group(1)), ChronoUnit.valueOf(time.group(2) + "S")));
    }

    /** Refuses a lag below the account's minimum. */
    static TargetLag checked(TargetLag lag, Position position, StatementContext context) {
        lag.seconds().ifPresent(seconds -> {
            long least = Long.parseLong(
                    InheritedParameter.ofAccount(ObjectParameter.MIN_TARGET_LAG_SECONDS, context.objects())
                            .value());
            if (seconds < least) {
                throw ErrorCode.INVALID_OPTION
                        .error("Option " + TARGET_LAG + " must be at least " + least
                                + (least == 1 ? " second" : " seconds"))
                        .at(position)
                        .withRemedy(least > 1 ? "ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1 lowers that." : "");
            }
        });
        return lag;
    }

    /** Returns the schedule of a new table. */
    static DynamicTableDefinition.Schedule read(Options options, StatementContext context) {
        return new DynamicTableDefinition.Schedule(
                checked(
                        lag(options, Optional.empty()).orElseThrow(() -> options.missing("TARGET_LAG")),
                        options.position(TARGET_LAG),
                        context),
                warehouse("WAREHOUSE", options, context).or(context.session()::warehouse),
                warehouse(INITIALIZATION_WAREHOUSE, options, context));
    }

    /** Returns a schedule with what the options of ALTER or CLONE give. */
    static DynamicTableDefinition.Schedule set(
            DynamicTableDefinition.Schedule old, Options options, StatementContext context) {
        boolean given = options.remaining().contains(TARGET_LAG);
        TargetLag lag = lag(options, Optional.of(old.lag())).orElse(old.lag());
        return new DynamicTableDefinition.Schedule(
                given ? checked(lag, options.position(TARGET_LAG), context) : lag,
                warehouse(WAREHOUSE, options, context).or(old::warehouse),
                warehouse(INITIALIZATION_WAREHOUSE, options, context).or(old::initializationWarehouse));
    }

    private static Optional<Name> warehouse(String option, Options options, StatementContext context) {
        return options.name(option)
                .map(warehouse -> context.require(Kinds.WAREHOUSE, warehouse).name());
    }
}
