package dev.firn.dynamic.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.TargetLag;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;

/** Reads TARGET_LAG, SCHEDULER and the warehouses. */
final class ScheduleOptions {
    static final String INITIALIZATION_WAREHOUSE = "INITIALIZATION_WAREHOUSE";

    private ScheduleOptions() {}

    /** Returns the schedule of a new table. */
    static DynamicTableDefinition.Schedule read(Options options, StatementContext context) {
        return new DynamicTableDefinition.Schedule(
                TargetLag.read(options, context).orElseThrow(() -> options.missing("TARGET_LAG")),
                warehouse("WAREHOUSE", options, context).or(context.session()::warehouse),
                warehouse(INITIALIZATION_WAREHOUSE, options, context));
    }

    /** Returns a schedule with what the options give. */
    static DynamicTableDefinition.Schedule set(
            DynamicTableDefinition.Schedule old, Options options, StatementContext context) {
        return new DynamicTableDefinition.Schedule(
                TargetLag.read(options, Optional.of(old.lag()), context).orElse(old.lag()),
                warehouse("WAREHOUSE", options, context).or(old::warehouse),
                warehouse(INITIALIZATION_WAREHOUSE, options, context).or(old::initializationWarehouse));
    }

    private static Optional<Name> warehouse(String option, Options options, StatementContext context) {
        return options.name(option)
                .map(warehouse -> context.require(Kinds.WAREHOUSE, warehouse).name());
    }
}
