package dev.firn.engine.internal.warehouse;

import dev.firn.api.Field;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Relation;
import java.util.List;

/** Rows that a workspace holds. */
public record Materialized(String name, List<Field> fields, long rowCount) implements Relation {
    /** Reads the rows under new columns. */
    public Plan.Scan scan() {
        return Plan.Scan.of(this);
    }
}
