package dev.firn.dynamic.internal.delta;

import dev.firn.engine.internal.scan.VersionedSource;
import dev.firn.engine.internal.warehouse.Materialized;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.sql.internal.plan.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Works out how the rows of a plan changed from how its sources did. {@link Obstacle} says which plans it takes. */
public final class Derivation {
    private final Map<String, SourceChange> sources;
    private final Workspace workspace;
    private final Map<Plan.Shared, Delta> shared = new HashMap<>();

    /** A source as it was at the last refresh, and what has happened to it since. */
    public record SourceChange(Relation before, VersionedSource.Changes changes) {}

    /** Takes an entry for each source of the plans to come, by object id. */
    public Derivation(Map<String, SourceChange> sources, Workspace workspace) {
        this.sources = sources;
        this.workspace = workspace;
    }

    public Delta of(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan);
        } else if (plan instanceof Plan.Join join) {
            return InnerJoinRule.delta(join, this);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return RegroupRule.delta(aggregate, this);
        } else if (plan instanceof Plan.SetOperation union) {
            return Delta.sum(union.operands().stream().map(this::of).toList(), union.output());
        } else if (plan instanceof Plan.Shared once) {
            Delta delta = shared.containsKey(once) ? shared.get(once) : settle(of(once.input()));
            shared.put(once, delta);
            return Objects.requireNonNull(delta);
        }
        List<Plan> inputs = plan.inputs();
        return inputs.isEmpty() ? Delta.NONE : of(inputs.get(0)).map(rows -> plan.with(input -> rows, expr -> expr));
    }

    /** Rows that only moved, or whose unread columns changed, cancel before any work is spent on them. */
    private Delta scan(Plan.Scan scan) {
        VersionedSource.Changes changes = change(scan).changes();
        Delta delta = new Delta(
                changes.added().map(scan::withRelation), changes.removed().map(scan::withRelation));
        return delta.added().isPresent() && delta.removed().isPresent() ? settle(delta) : delta;
    }

    private SourceChange change(Plan.Scan scan) {
        return Objects.requireNonNull(sources.get(((VersionedSource) scan.relation()).objectId()));
    }

    /** Returns a plan over its sources as they were at the last refresh. */
    Plan before(Plan plan) {
        return Plans.transform(
                plan,
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(change(scan).before())
                        : each);
    }

    /** Computes a change once, cancels the rows that are on both its sides, and drops a side that is empty. */
    public Delta settle(Delta delta) {
        Optional<Plan> added = delta.added().flatMap(this::stored);
        Optional<Plan> removed = delta.removed().flatMap(this::stored);
        if (added.isEmpty() || removed.isEmpty()) {
            return new Delta(added, removed);
        }
        return new Delta(
                stored(Plans.exceptAll(added.get(), removed.get())),
                stored(Plans.exceptAll(removed.get(), added.get())));
    }

    private Optional<Plan> stored(Plan plan) {
        Materialized rows = workspace.materialize(plan);
        return rows.rowCount() == 0 ? Optional.empty() : Optional.of(Plans.as(rows.scan(), plan.output()));
    }

    Workspace workspace() {
        return workspace;
    }
}
