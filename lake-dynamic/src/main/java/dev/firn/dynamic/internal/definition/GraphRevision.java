package dev.firn.dynamic.internal.definition;

import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.DynamicTableStatus.Input;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A period in which the query, the schedule and the suspension of a dynamic table did not change. Each is a row of
 * DYNAMIC_TABLE_GRAPH_HISTORY.
 *
 * @param triggers what began it
 * @param inputs what the query named when it was defined
 */
public record GraphRevision(Instant validFrom, List<Trigger> triggers, List<Input> inputs) {
    public static final History.Topic<Ended> TOPIC =
            new History.Topic<>("dynamic-graph", Ended.class, Duration.ofDays(7));

    /** What can begin a revision. */
    public enum Trigger {
        CREATE_DYNAMIC_TABLE,
        ALTER_QUERY,
        ALTER_TARGET_LAG,
        ALTER_WAREHOUSE,
        SUSPEND,
        RESUME
    }

    /** A table as it was when one of its revisions ended. */
    public record Ended(String id, Name name, DynamicTableDefinition definition, Instant validTo) {}

    public static GraphRevision first(Instant now, List<Input> inputs) {
        return new GraphRevision(now, List.of(Trigger.CREATE_DYNAMIC_TABLE), inputs);
    }

    /** Stores a changed table, and begins a new revision if its query, lag, warehouse or suspension has changed. */
    public static void update(
            CatalogObject<DynamicTableDefinition> old,
            CatalogObject<DynamicTableDefinition> changed,
            Transaction transaction,
            Instant now) {
        DynamicTableDefinition definition = changed.definition();
        List<Trigger> triggers = triggers(old.definition(), definition);
        if (!triggers.isEmpty()) {
            end(old, transaction, now);
            definition = definition.withRevision(new GraphRevision(
                    now, triggers, definition.status().revision().inputs()));
        }
        transaction.objects().update(changed.withDefinition(definition));
    }

    public static void end(CatalogObject<DynamicTableDefinition> table, Transaction transaction, Instant now) {
        transaction.history().append(TOPIC, table.id(), new Ended(table.id(), table.name(), table.definition(), now));
    }

    private static List<Trigger> triggers(DynamicTableDefinition old, DynamicTableDefinition changed) {
        List<Trigger> triggers = new ArrayList<>();
        if (!old.query().text().equals(changed.query().text())) {
            triggers.add(Trigger.ALTER_QUERY);
        }
        if (!old.lag().equals(changed.lag())) {
            triggers.add(Trigger.ALTER_TARGET_LAG);
        }
        if (!old.schedule().warehouse().equals(changed.schedule().warehouse())) {
            triggers.add(Trigger.ALTER_WAREHOUSE);
        }
        if (!old.suspension().equals(changed.suspension())) {
            triggers.add(changed.isSuspended() ? Trigger.SUSPEND : Trigger.RESUME);
        }
        return triggers;
    }
}
