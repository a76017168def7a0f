package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Works out how the rows of a plan changed from how its sources did, by the {@link DeltaRule} of each operator. */
public final class DeltaDerivation {
    private final Map<String, SourceChange> sources;
    private final Instant then;
    private final Workspace workspace;
    private final IdentityHashMap<Plan, Delta> settled = new IdentityHashMap<>();

    /** A source as it was at the last refresh, and what has happened to it since. */
    public record SourceChange(Relation before, VersionedSource.Changes changes) {}

    /**
     * Prepares for plans that read today's sources and clock.
     *
     * @param sources an entry for each source of those plans, by object id
     * @param then what the clock said at the last refresh
     */
    public DeltaDerivation(Map<String, SourceChange> sources, Instant then, Workspace workspace) {
        this.sources = sources;
        this.then = then;
        this.workspace = workspace;
    }

    /** Returns a plan's change, which may not have been computed yet, and may have a row on both its sides. */
    public Delta of(Plan plan) {
        if (!mayHaveChanged(plan)) {
            return Delta.NONE;
        }
        return switch (DeltaRule.of(plan)) {
            case SOURCE -> cancelled(scan((Plan.Scan) plan));
            case CONSTANT -> Delta.NONE;
            case ROW_WISE -> of(plan.inputs().get(0)).map(rows -> plan.with(input -> rows, expr -> expr));
            case UNION_ALL -> Delta.sum(plan.inputs().stream().map(this::of).toList(), plan.output());
            case SHARED -> settled(((Plan.Shared) plan).input());
            case INNER_JOIN -> InnerJoinRule.delta((Plan.Join) plan, this);
            case OUTER_JOIN -> OuterJoinRule.delta((Plan.Join) plan, this);
            case DEPENDENT -> DependentRule.delta(plan, this);
            case GROUPS, PARTITIONS, EQUAL_ROWS -> RegroupRule.delta(plan, this);
            case RERUN -> between(before(plan), plan);
        };
    }

    /**
     * Returns a plan's delta, {@linkplain #settle computed and with equal rows cancelled}. Asking again costs nothing.
     */
    Delta settled(Plan plan) {
        Delta delta = settled.get(plan);
        if (delta == null) {
            delta = settle(plan instanceof Plan.Scan scan ? scan(scan) : of(plan));
            settled.put(plan, delta);
        }
        return delta;
    }

    private Delta scan(Plan.Scan scan) {
        VersionedSource.Changes changes = change(scan).changes();
        return new Delta(
                changes.added().map(scan::withRelation), changes.removed().map(scan::withRelation));
    }

    /**
     * Cancels the rows that only moved between files, or whose unread columns changed, before any work is spent on
     * them.
     */
    private Delta cancelled(Delta delta) {
        return delta.added().isPresent() && delta.removed().isPresent() ? settle(delta) : delta;
    }

    private SourceChange change(Plan.Scan scan) {
        return Objects.requireNonNull(sources.get(((VersionedSource) scan.relation()).objectId()));
    }

    /** Tells, from metadata alone, whether a plan reads the clock or a source that changed. */
    boolean mayHaveChanged(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        return operators.stream()
                .anyMatch(each -> each instanceof Plan.Scan scan
                        ? !change(scan).changes().equals(VersionedSource.Changes.NONE)
                        : each.exprs().stream().anyMatch(CurrentTime::isIn));
    }

    boolean mayHaveChanged(Expr expr) {
        return CurrentTime.isIn(expr)
                || expr.anyMatch(each -> each instanceof Expr.Subquery sub && mayHaveChanged(sub.plan()));
    }

    /** Returns a plan over its sources, and the clock, as they were at the last refresh. */
    Plan before(Plan plan) {
        return Plans.transform(
                plan,
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(change(scan).before())
                        : each.with(input -> input, expr -> CurrentTime.set(expr, then)));
    }

    /** Returns the rows that a plan had at the last refresh and still has. */
    Plan stayed(Plan plan) {
        Delta change = settled(plan);
        if (change.added().isEmpty()) {
            return plan;
        }
        Plan before = before(plan);
        return change.removed().map(rows -> Plans.exceptAll(before, rows)).orElse(before);
    }

    /** Returns exactly those rows of a plan whose columns hold one of some keys, reading as little else as it can. */
    public Plan lookup(Plan plan, List<Column> columns, ChangedKeys keys) {
        return keys.restrict(plan, columns);
    }

    /** Returns the difference of two results. */
    Delta between(Plan old, Plan current) {
        return settle(new Delta(Optional.of(current), Optional.of(old)));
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

    /** Computes rows once, and gives nothing if there are none. */
    Optional<Plan> stored(Plan plan) {
        Materialized rows = workspace.materialize(plan);
        return rows.rowCount() == 0 ? Optional.empty() : Optional.of(Plans.as(rows.scan(), plan.output()));
    }

    Instant then() {
        return then;
    }

    Workspace workspace() {
        return workspace;
    }
}
