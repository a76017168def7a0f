package dev.firn.dynamic.internal.table;

import static dev.firn.dynamic.internal.table.DynamicTableService.INITIALIZATION_WAREHOUSE;
import static dev.firn.dynamic.internal.table.DynamicTableService.TARGET_LAG;
import static dev.firn.dynamic.internal.table.DynamicTableService.WAREHOUSE;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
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

    /** Returns a schedule with what the options of ALTER or CLONE give. */
    static DynamicTableDefinition.Schedule set(
            DynamicTableDefinition.Schedule old, Options options, StatementContext context) {
        boolean given = options.remaining().contains(TARGET_LAG);
        TargetLag lag = lag(options, Optional.of(old.lag())).orElse(old.lag());
        return new DynamicTableDefinition.Schedule(
                given ? DynamicTableService.checkedLag(lag, options.position(TARGET_LAG), context) : lag,
                warehouse(WAREHOUSE, options, context).or(old::warehouse),
                warehouse(INITIALIZATION_WAREHOUSE, options, context).or(old::initializationWarehouse));
    }

    private static Optional<Name> warehouse(String option, Options options, StatementContext context) {
        return options.name(option)
                .map(warehouse -> context.require(Kinds.WAREHOUSE, warehouse).name());
    }
}
