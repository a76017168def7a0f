package dev.firn.dynamic.internal.monitor;

import dev.firn.api.Name;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.sql.spi.json.Json;
import dev.firn.statement.spi.Listing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;

/** The columns and the semi-structured values that the monitoring functions share. */
final class MonitorColumns {
    private MonitorColumns() {}

    static <T> Listing<T> named(Function<T, Name> name) {
        return new Listing<T>()
                .text("NAME", row -> name.apply(row).last())
                .text("SCHEMA_NAME", row -> name.apply(row).parts().get(1))
                .text("DATABASE_NAME", row -> name.apply(row).parts().get(0));
    }

    static Optional<String> lagType(TargetLag lag) {
        return lag.manual() ? Optional.empty() : Optional.of(lag.seconds().isPresent() ? "USER_DEFINED" : "DOWNSTREAM");
    }

    static String inputs(List<Input> inputs) {
        return Json.text(inputs.stream()
                .map(input -> Json.newObject(Map.of("name", input.name().toString(), "kind", input.kind())))
                .toList());
    }

    /**
     * Returns SCHEDULING_STATE as JSON, given the suspension that holds the table, which may be that of a table
     * upstream.
     */
    static String schedulingState(DynamicTableDefinition table, Optional<Suspension> suspension) {
        SortedMap<String, Object> state =
                Json.newObject(Map.of("state", suspension.isPresent() ? "SUSPENDED" : "ACTIVE"));
        suspension.ifPresentOrElse(
                lasting -> {
                    state.put("reason_code", (table.isSuspended() ? "" : "UPSTREAM_") + lasting.reason());
                    state.put(
                            "reason_message",
                            (table.isSuspended() ? "The table" : "A table upstream") + message(lasting.reason()));
                    state.put("suspended_on", lasting.suspendedOn().toString());
                },
                () -> table.suspension()
                        .flatMap(Suspension::resumedOn)
                        .ifPresent(time -> state.put("resumed_on", time.toString())));
        return Json.text(state);
    }

    private static String message(Suspension.Reason reason) {
        return switch (reason) {
            case USER_SUSPENDED -> " was suspended by a user";
            case SUSPENDED_DUE_TO_ERRORS -> " failed five scheduled refreshes in a row";
            case CLONED_AUTO_SUSPENDED -> " is a clone, and has not been resumed";
        };
    }
}
