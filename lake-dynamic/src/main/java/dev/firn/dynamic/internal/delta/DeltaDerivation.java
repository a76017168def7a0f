package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Works out how the rows of a plan changed from how its sources did, by the {@link DeltaRule} of each operator. */
public final class DeltaDerivation {
    private final Map<String, Source> sources = new HashMap<>();
    private final Instant then;
    private final Lookup lookup;
    private final IdentityHashMap<Plan, Delta> settled = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Boolean> changing = new IdentityHashMap<>();

    /** The changes that {@link #settle} has returned. */
    private final Set<Delta> net = Collections.newSetFromMap(new IdentityHashMap<>());

    /** A source as it was at the last refresh, and what has happened to it since. */
    public record SourceChange(Relation before, VersionedSource.Changes changes) {}

    /** A source or a state table, with the change of any scan of it. */
    private record Source(Relation before, Function<Plan.Scan, Delta> change) {}

    /**
     * Prepares for plans that read today's sources and clock.
     *
     * @param sources an entry for each source of those plans, by object id
     * @param then what the clock said at the last refresh
     */
    public DeltaDerivation(Map<String, SourceChange> sources, Instant then, Lookup lookup) {
        this.then = then;
        this.lookup = lookup;
        sources.forEach((id, source) -> this.sources.put(
                id,
                new Source(
                        source.before(),
                        scan -> new Delta(
                                source.changes().added().map(scan::withRelation),
                                source.changes().removed().map(scan::withRelation)))));
    }

    /** As the other constructor, with the usual {@link SizeThreshold}. */
    public DeltaDerivation(Map<String, SourceChange> sources, Instant then, Workspace workspace) {
        this(sources, then, new Lookup(new PlanSizes(new SizeThreshold()), workspace));
    }

    /**
     * Adds a state table that has just been brought up to date.
     *
     * @param change has all its fields
     * @param isNet whether the change has been computed, and so few rows are on both its sides that it need not be settled
     */
    public void follow(VersionedSource before, Delta change, boolean isNet) {
        Function<Plan.Scan, Delta> ofScan = scan -> {
            Delta rows = change.map(side -> Plans.as(Plans.selectAt(side, scan.ordinals()), scan.output()));
            if (isNet && scan.ordinals().size() == before.fields().size()) {
                net.add(rows);
            }
            return rows;
        };
        sources.put(before.objectId(), new Source(before, ofScan));
    }

    /** Returns a plan's change, which may not have been computed yet, and may have a row on both its sides. */
    public Delta of(Plan plan) {
        Delta known = settled.get(plan);
        if (known != null || !mayHaveChanged(plan)) {
            return known == null ? Delta.NONE : known;
        }
        return switch (DeltaRule.of(plan)) {
            case SOURCE -> cancelled(scan((Plan.Scan) plan));
            case CONSTANT -> Delta.NONE;
            case ROW_WISE -> through(of(plan.inputs().get(0)), plan);
            case UNION_ALL -> Delta.sum(plan.inputs().stream().map(this::of).toList(), plan.output());
            case SHARED -> settled(((Plan.Shared) plan).input());
            case INNER_JOIN -> InnerJoinRule.delta((Plan.Join) plan, this);
            case OUTER_JOIN -> OuterJoinRule.delta((Plan.Join) plan, this);
            case DEPENDENT -> DependentRule.delta(plan, this);
            case GROUPS, PARTITIONS, EQUAL_ROWS -> RegroupRule.delta(plan, this);
            case FIRST_ROWS, RERUN -> between(before(plan), plan);
        };
    }

    /** Returns a plan's delta, {@linkplain #settle computed and with equal rows cancelled}. Asking again costs nothing. */
    public Delta settled(Plan plan) {
        Delta delta = settled.get(plan);
        if (delta == null) {
            delta = settle(uncancelled(plan));
            settled.put(plan, delta);
        }
        return delta;
    }

    /** As {@link #of}, but a scan with only filters and projections above it keeps the rows that are on both its sides. */
    public Delta uncancelled(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan);
        }
        return DeltaRule.of(plan) == DeltaRule.ROW_WISE && !(plan instanceof Plan.Unnest)
                ? through(uncancelled(plan.inputs().get(0)), plan)
                : of(plan);
    }

    /** A change stays settled if its columns only get other names or another order. */
    private Delta through(Delta change, Plan operator) {
        Delta result = change.through(operator);
        if (net.contains(change)
                && operator instanceof Plan.Project project
                && project.exprs().stream().allMatch(Expr.Reference.class::isInstance)
                && new HashSet<>(project.exprs())
                        .containsAll(Exprs.references(project.input().output()))) {
            net.add(result);
        }
        return result;
    }

    /** Returns the change of a scan as its source gives it, without computing anything. */
    public Delta scan(Plan.Scan scan) {
        return source(scan).change().apply(scan);
    }

    /** Cancels the rows that only moved between files, or whose unread columns changed, before any work is spent on them. */
    private Delta cancelled(Delta delta) {
        return delta.isMixed() ? settle(delta) : delta;
    }

    private Source source(Plan.Scan scan) {
        return Objects.requireNonNull(sources.get(((VersionedSource) scan.relation()).objectId()));
    }

    /** Tells, from metadata alone, whether a plan reads the clock or a source that changed. */
    public boolean mayHaveChanged(Plan plan) {
        Boolean may = changing.get(plan);
        if (may == null) {
            may = plan instanceof Plan.Scan scan
                    ? !scan(scan).isEmpty()
                    : plan.inputs().stream().anyMatch(this::mayHaveChanged)
                            || plan.exprs().stream().anyMatch(this::mayHaveChanged);
            changing.put(plan, may);
        }
        return may;
    }

    boolean mayHaveChanged(Expr expr) {
        return CurrentTime.isIn(expr)
                || expr.anyMatch(each -> each instanceof Expr.Subquery sub && mayHaveChanged(sub.plan()));
    }

    /** Returns a plan over its sources, and the clock, as they were at the last refresh. */
    public Plan before(Plan plan) {
        return Plans.transform(
                plan,
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(source(scan).before())
                        : each.with(input -> input, expr -> CurrentTime.set(expr, then)));
    }

    /** Returns the rows that a plan had at the last refresh and still has. Look up in them, if they are many. */
    Plan stayed(Plan plan) {
        Delta change = settled(plan);
        if (change.added().isEmpty()) {
            return plan;
        }
        return change.isMixed() ? Plans.exceptAll(plan, change.added().get()) : before(plan);
    }

    /** Returns the old and new rows of a plan that changed, {@linkplain Delta#signed signed}. Those that stayed have 0. */
    Plan oldAndNew(Plan plan) {
        Plan stayed = Delta.withSign(stayed(plan), Exprs.of(0));
        return Plans.unionAll(List.of(stayed, settled(plan).signed()), stayed.output());
    }

    /** Tells whether to look up in the versions of a plan. Finding all rows that {@link #stayed} can take a GROUP BY. */
    boolean isWorthLookup(Plan plan) {
        return lookup.sizes().isWorthLookup(plan)
                || (settled(plan).isMixed() && lookup.sizes().isWorthState(plan));
    }

    /** Returns exactly those rows of a plan whose columns hold one of some keys, reading as little else as it can. */
    public Plan lookup(Plan plan, List<Column> columns, ChangedKeys keys) {
        return lookup.rows(plan, columns, keys);
    }

    public Lookup lookup() {
        return lookup;
    }

    /** Returns the difference of two results. */
    Delta between(Plan old, Plan current) {
        return settle(new Delta(Optional.of(current), Optional.of(old)));
    }

    /** Computes a change once, cancels the rows that are on both its sides, and drops a side that is empty. */
    public Delta settle(Delta delta) {
        if (net.contains(delta)) {
            return delta;
        }
        Delta result = NetChange.of(delta, workspace());
        net.add(result);
        return result;
    }

    /** Computes rows once, and gives nothing if there are none. */
    Optional<Plan> stored(Plan plan) {
        return NetChange.stored(plan, workspace());
    }

    Instant then() {
        return then;
    }

    public Workspace workspace() {
        return lookup.workspace();
    }
}
