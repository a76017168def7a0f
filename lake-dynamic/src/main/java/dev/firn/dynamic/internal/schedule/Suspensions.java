package dev.firn.dynamic.internal.schedule;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.SchedulingState;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.statement.spi.StatementContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Finds out which dynamic tables are suspended, themselves or through a table upstream, and suspends and resumes them.
 * An instance serves one statement.
 */
public final class Suspensions {
    private final StatementContext context;
    private final Map<String, Optional<CatalogObject<DynamicTableDefinition>>> causes = new HashMap<>();
    private final boolean anySuspended;

    public Suspensions(StatementContext context) {
        this.context = context;
        this.anySuspended = context.transaction().objects().list(DynamicTableDefinition.KIND).stream()
                .anyMatch(Suspensions::isSuspendedItself);
    }

    /** Returns whether a table is on its schedule. */
    public SchedulingState state(CatalogObject<DynamicTableDefinition> table) {
        return suspension(table)
                .map(lasting -> switch (lasting.reason()) {
                    case USER_SUSPENDED -> SchedulingState.SUSPENDED;
                    case SUSPENDED_DUE_TO_ERRORS -> SchedulingState.SUSPENDED_BY_FAILURES;
                    case CLONED_AUTO_SUSPENDED -> SchedulingState.SUSPENDED_AS_CLONE;
                })
                .orElse(SchedulingState.RUNNING);
    }

    /** Returns the suspension that keeps a table off its schedule, which may be another table's. */
    public Optional<Suspension> suspension(CatalogObject<DynamicTableDefinition> table) {
        return cause(table).flatMap(cause -> cause.definition().suspension());
    }

    public void suspend(CatalogObject<DynamicTableDefinition> table) {
        if (lasting(table)
                .filter(own -> own.reason() == Suspension.Reason.USER_SUSPENDED)
                .isEmpty()) {
            store(
                    table,
                    table.definition()
                            .withSuspension(Suspension.since(context.now(), Suspension.Reason.USER_SUSPENDED)));
        }
    }

    public void resume(CatalogObject<DynamicTableDefinition> table) {
        upstreamCause(table).filter(cause -> !cause.id().equals(table.id())).ifPresent(cause -> {
            throw table.error(
                            ErrorCode.INVALID_STATE,
                            "cannot resume while " + cause.name() + ", upstream of it, is suspended")
                    .withRemedy("Resume that first.");
        });
        lasting(table)
                .ifPresent(own -> store(
                        table,
                        table.definition()
                                .withTrack(table.definition().track().withoutFailures())
                                .withSuspension(own.ended(context.now()))));
    }

    private void store(CatalogObject<DynamicTableDefinition> table, DynamicTableDefinition changed) {
        GraphRevision.update(table, table.withDefinition(changed), context.transaction(), context.now());
    }

    /** Returns the table whose suspension keeps this one off its schedule: itself, or one upstream. */
    public Optional<CatalogObject<DynamicTableDefinition>> cause(CatalogObject<DynamicTableDefinition> table) {
        return isSuspendedItself(table) ? Optional.of(table) : upstreamCause(table);
    }

    private Optional<CatalogObject<DynamicTableDefinition>> upstreamCause(CatalogObject<DynamicTableDefinition> table) {
        // The empty entry ends the walk if renames have made a cycle.
        if (anySuspended && causes.putIfAbsent(table.id(), Optional.empty()) == null) {
            causes.put(
                    table.id(),
                    new Lineage(context)
                            .upstream(table).tables().stream()
                                    .flatMap(upstream -> cause(upstream).stream())
                                    .findFirst());
        }
        return causes.getOrDefault(table.id(), Optional.empty());
    }

    private static boolean isSuspendedItself(CatalogObject<DynamicTableDefinition> table) {
        return lasting(table).isPresent();
    }

    private static Optional<Suspension> lasting(CatalogObject<DynamicTableDefinition> table) {
        return table.definition().suspension().filter(Suspension::lasts);
    }
}
