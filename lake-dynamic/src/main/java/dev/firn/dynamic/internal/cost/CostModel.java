package dev.firn.dynamic.internal.cost;

import static dev.firn.dynamic.internal.cost.UnitCosts.BUILD;
import static dev.firn.dynamic.internal.cost.UnitCosts.CALL;
import static dev.firn.dynamic.internal.cost.UnitCosts.HOLD;
import static dev.firn.dynamic.internal.cost.UnitCosts.MATCH;
import static dev.firn.dynamic.internal.cost.UnitCosts.PROBE;
import static dev.firn.dynamic.internal.cost.UnitCosts.SORT;
import static dev.firn.dynamic.internal.cost.UnitCosts.WRITE;
import static dev.firn.dynamic.internal.cost.UnitCosts.hit;
import static dev.firn.dynamic.internal.cost.UnitCosts.pagesOf;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.JoinKeys;
import dev.firn.dynamic.internal.delta.RegroupRule;
import dev.firn.dynamic.internal.fold.GroupFold;
import dev.firn.dynamic.internal.fold.TopRowsFold;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ScanSize;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Estimates both ways to refresh a plan, from metadata alone. The whole query pays for every row at every operator. The
 * incremental way pays for the share of them that changes, and for what each rule reads beside the change.
 */
final class CostModel {
    /** The share of its rows that a filter is taken to keep. */
    private static final double SELECTIVITY = 0.5;

    /** Any refresh plans, writes and commits, in the time of so many statements. */
    private static final int LEAST_STATEMENTS = 5;

    /** The statements that a rule runs to compute a change, its keys, and the rows that they find. */
    private static final int RULE_STATEMENTS = 2;

    /** Folding in a change of up to this share is cheap, whichever groups it falls in. */
    /** More keys than this are found slower than by the query's own joins, by this factor. */
    private static final double MANY_KEYS = 200_000;

    private static final double MANY_KEYS_FACTOR = 1.3;

    private static final double SMALL_SHARE = 0.01;

    private final Function<Plan.Scan, Delta> changes;
    private final Optional<StoredGroups> top;
    private final StoredSizes sizes;
    private final KeyColumns keys = new KeyColumns();
    private final IdentityHashMap<Plan, Flow> known = new IdentityHashMap<>();

    private double full;
    private double incremental;
    private int statements = LEAST_STATEMENTS;
    private long changedRows;
    private long sourceRows;
    private double cancelling;

    /** The parts of {@link #full}, {@link #incremental} and {@link #statements} that go to the state and what is below it. */
    private double fullState;

    private double incrementalState;
    private int stateStatements;

    /**
     * The rows of one operator.
     *
     * @param scanning the cost of the scans below it, down to any state
     * @param computing the cost of the operators in between
     * @param share its rows that came or went, over all its rows; an updated row counts twice
     */
    private record Flow(double rows, double scanning, double computing, double share, boolean removes) {
        static final Flow NOTHING = new Flow(1, 0, 0, 0, false);

        /** Returns the cost of getting a share of these rows by keys, which lie in a share of their range. */
        double lookup(double wanted, double reach) {
            double pages = Math.min(reach + wanted, pagesOf(wanted));
            // So many keys spare the joins below nothing: each still probes for every row that it scans.
            double computed = wanted * rows > MANY_KEYS ? MANY_KEYS_FACTOR * Math.min(1, pages) : Math.min(1, wanted);
            return scanning * pages + computing * computed;
        }

        Flow changing(double otherShare) {
            return new Flow(rows, scanning, computing, Math.min(2, otherShare), otherShare > 0);
        }
    }

    private CostModel(Function<Plan.Scan, Delta> changes, Optional<StoredGroups> top, StoredSizes sizes) {
        this.changes = changes;
        this.top = top;
        this.sizes = sizes;
    }

    /** Estimates for a table that holds the rows of a plan, given the change of each of its scans. */
    static Estimate of(
            Plan plan, Optional<StoredGroups> groups, StoredSizes sizes, Function<Plan.Scan, Delta> changes) {
        CostModel model = new CostModel(changes, groups, sizes);
        Flow result = model.flow(plan);
        int width = plan.output().size()
                + groups.map(each -> each.hiddenColumns().size()).orElse(0);
        model.store(result, sizes.ofTable(), width);
        double topWhole = model.incrementalState + model.full - model.fullState;
        boolean inDoubt = model.fullState > 0 && topWhole < model.incremental;
        return new Estimate(
                inDoubt
                        ? new Estimate.Cost(topWhole, LEAST_STATEMENTS + model.stateStatements)
                        : new Estimate.Cost(model.incremental, model.statements),
                new Estimate.Cost(model.full, LEAST_STATEMENTS),
                model.changedRows,
                model.sourceRows,
                model.cancelling,
                sizes.ofTable() * width * (HOLD + 2 * MATCH),
                inDoubt);
    }

    private Flow flow(Plan plan) {
        Flow flow = known.get(plan);
        if (flow == null) {
            flow = operator(plan);
            for (Expr expr : plan.exprs()) {
                for (Plan subquery : Exprs.subplans(expr)) {
                    flow = join(flow, reaching(subquery, plan), List.of(), List.of(), false);
                }
            }
            if (flow.share() > 0 && DeltaRule.of(plan) == DeltaRule.RERUN) {
                incremental += 2 * flow.lookup(1, 1);
            }
            known.put(plan, flow);
        }
        return flow;
    }

    /** A single value that a filter compares with moves about as far as the sources change, and passes as many rows. */
    private Flow reaching(Plan subquery, Plan reader) {
        Flow rows = flow(subquery);
        return reader instanceof Plan.Filter && rows.rows() <= 1
                ? rows.changing(Math.min(rows.share(), changedRows / (sourceRows + 1.0)))
                : rows;
    }

    private Flow operator(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        }
        Optional<Plan> overState = plan instanceof Plan.Join kept ? sizes.join().apply(kept) : Optional.empty();
        if (overState.isPresent()) {
            return flow(overState.get());
        }
        List<Flow> inputs = plan.inputs().stream().map(this::flow).toList();
        if (plan instanceof Plan.Join join) {
            JoinKeys equal = JoinKeys.of(join);
            if (join.kind() == Plan.JoinKind.ASOF) {
                compareAsOf(inputs.get(0), inputs.get(1), equal.right());
            } else if (join.right() instanceof Plan.Values sets) {
                // The whole query groups its rows before it repeats them for each grouping set, but a change does not.
                incremental += 2
                        * BUILD
                        * sets.rows().size()
                        * inputs.get(0).share()
                        * inputs.get(0).rows();
            }
            return join(inputs.get(0), inputs.get(1), equal.left(), equal.right(), join.kind() == Plan.JoinKind.INNER);
        }
        Flow input = inputs.stream().reduce(CostModel::together).orElse(Flow.NOTHING);
        if (plan instanceof Plan.Window window) {
            return window(window, input);
        } else if (plan instanceof Plan.SetOperation set && set.operator() != Plan.SetOperator.UNION_ALL) {
            return regroup(plan, input, input.rows(), MATCH * plan.output().size());
        } else if (plan instanceof Plan.Sort sort && sort.limit().isPresent()) {
            Flow sorted = compute(input, input.rows(), PROBE * input.rows());
            return new Flow(sort.limit().getAsLong() + 1.0, 0, 0, sorted.share(), input.share() > 0);
        } else if (plan instanceof Plan.Project project) {
            keys.add(project);
        }
        double calls = plan.exprs().stream().mapToDouble(CostModel::calls).sum();
        return compute(
                input, input.rows() * (plan instanceof Plan.Filter ? SELECTIVITY : 1), CALL * calls * input.rows());
    }

    private static double calls(Expr expr) {
        return (expr instanceof Expr.Call ? 1 : 0)
                + expr.operands().stream().mapToDouble(CostModel::calls).sum();
    }

    private static Flow together(Flow a, Flow b) {
        double rows = a.rows() + b.rows();
        return new Flow(
                rows,
                a.scanning() + b.scanning(),
                a.computing() + b.computing(),
                (a.share() * a.rows() + b.share() * b.rows()) / rows,
                a.removes() || b.removes());
    }

    /** Charges for work that each row causes by itself. */
    private Flow compute(Flow input, double rows, double cost) {
        full += cost;
        incremental += cost * input.share();
        return new Flow(rows, input.scanning(), input.computing() + cost, input.share(), input.removes());
    }

    /** Changed rows are fetched by their positions, and those that came are cancelled against those that went. */
    private Flow scan(Plan.Scan scan) {
        Optional<ScanStatistics> all = statistics(scan);
        Delta change = changes.apply(scan);
        int width = scan.output().size();
        List<ScanStatistics> files = new ArrayList<>();
        Set<Materialized> held = new HashSet<>();
        for (Plan side : Stream.concat(change.added().stream(), change.removed().stream())
                .toList()) {
            statistics(side).ifPresent(files::add);
            Plans.walk(side, each -> {
                if (each instanceof Plan.Scan leaf && leaf.relation() instanceof Materialized rows) {
                    held.add(rows);
                }
            });
        }
        double changed = held.stream().mapToLong(Materialized::rowCount).sum();
        double fetching = 0;
        for (ScanStatistics rows : files) {
            changed += rows.rows();
            fetching += UnitCosts.scan(rows.files(), width)
                    * pagesOf(rows.rows() / (rows.files().rows() + 1.0));
        }
        if (!files.isEmpty() && change.added().isPresent() && change.removed().isPresent()) {
            fetching += changed * (width + 2) * MATCH;
            cancelling += fetching;
            statements += RULE_STATEMENTS;
        }
        double scanning = all.map(rows -> UnitCosts.scan(rows.files(), width) + deletes(rows))
                .orElse(0.0);
        double rows =
                Math.max(1, Math.max(changed / 2, all.map(ScanStatistics::rows).orElse(0L)));
        double share = changed / rows;
        all.ifPresent(table -> keys.add(scan, table, share, files));
        full += scanning;
        incremental += fetching;
        changedRows += (long) changed;
        sourceRows += (long) rows;
        return new Flow(rows, scanning, 0, share, change.removed().isPresent());
    }

    /** Leaving out deleted rows takes a join. */
    private static double deletes(ScanStatistics scan) {
        double deleted = (double) (scan.files().rows() - scan.rows());
        return deleted > 0 ? PROBE * scan.files().rows() + BUILD * deleted : 0;
    }

    /** Describes rows that are a scan of files. */
    static Optional<ScanStatistics> statistics(Plan rows) {
        return rows instanceof Plan.Scan scan && scan.relation() instanceof ScanSource source
                ? source.statistics(scan)
                : Optional.empty();
    }

    /**
     * Each row of the larger side is taken to have one match. So a share of either side reaches that share of the result,
     * and one changed row of a small dimension reaches many. Any join but an inner one also asks which keys had a match.
     */
    private Flow join(Flow left, Flow right, List<Expr> leftKeys, List<Expr> rightKeys, boolean inner) {
        meet(left, right, leftKeys);
        meet(right, left, rightKeys);
        if (!inner && right.share() > 0) {
            meet(right, right, rightKeys);
        }
        double rows = Math.max(left.rows(), right.rows());
        Flow both = together(left, right);
        double share = Math.min(2, left.share() + right.share());
        return compute(
                new Flow(
                        rows,
                        both.scanning(),
                        both.computing(),
                        share,
                        both.removes() || (!inner && right.share() > 0)),
                rows,
                PROBE * rows + BUILD * Math.min(left.rows(), right.rows()));
    }

    /** Charges for comparing each changed right row of an ASOF JOIN with all the left rows that have its keys. */
    private void compareAsOf(Flow left, Flow right, List<Expr> rightKeys) {
        double perKey = left.rows() / Math.max(1, keys.distinct(rightKeys, right.rows()));
        incremental += CALL * perKey * right.share() * right.rows();
    }

    /** Charges for keeping one side's change, and for looking up its keys in the other. */
    private void meet(Flow changed, Flow other, List<Expr> by) {
        if (changed.share() > 0) {
            double count = changed.share() * changed.rows();
            double wanted = Math.min(1, Math.max(changed.share(), count / other.rows()));
            incremental += count * (PROBE + 2 * HOLD) + other.lookup(wanted, keys.reach(by));
            statements += RULE_STATEMENTS;
        }
    }

    /** Groups that are stored, at the top or as state, are folded if they can be. Others are computed again. */
    private Flow aggregate(Plan.Aggregate aggregate) {
        double fullAbove = full - fullState;
        double incrementalAbove = incremental - incrementalState;
        int statementsAbove = statements - stateStatements;
        Flow input = flow(sizes.input().apply(aggregate));
        Optional<Double> state = sizes.ofState(aggregate);
        boolean foldable = topFold(aggregate).isPresent()
                || StoredGroups.of(aggregate, true).flatMap(StoredGroups::fold).isPresent();
        // Groups that could be folded and are not have a HAVING, so the table holds only some of them.
        Optional<Double> kept =
                isTop(aggregate) && foldable == topFold(aggregate).isPresent()
                        ? state.or(() -> Optional.of(sizes.ofTable()))
                        : state;
        double groups = Math.max(1, kept.orElseGet(() -> distinct(aggregate, input)));
        int width = aggregate.output().size();
        double perRow = PROBE + CALL * width + BUILD * width * Math.min(1, groups / input.rows());
        Flow result = foldable && kept.isPresent()
                ? fold(
                        aggregate,
                        input,
                        groups,
                        perRow,
                        aggregate.exprs().stream().anyMatch(CostModel::isExtreme))
                : regroup(aggregate, input, groups, foldable ? perRow : perRow + HOLD * width);
        result = new Flow(groups, result.scanning(), result.computing(), result.share(), result.removes());
        if (state.isEmpty()) {
            return result;
        }
        Flow stored = store(result, groups, width + 1);
        fullState = full - fullAbove;
        incrementalState = incremental - incrementalAbove;
        stateStatements = statements - statementsAbove;
        return stored;
    }

    private static boolean isExtreme(Expr function) {
        return function instanceof Expr.Aggregate call
                && Set.of("MIN", "MAX").contains(call.operation().name());
    }

    private boolean isTop(Plan operator) {
        return top.filter(groups -> groups.original() == operator).isPresent();
    }

    private Optional<GroupFold> topFold(Plan operator) {
        return top.filter(groups -> isTop(operator)).flatMap(StoredGroups::fold);
    }

    /** A table that keeps only each partition's first rows has about a row for each. */
    private Flow window(Plan.Window window, Flow input) {
        double perRow = SORT * (window.output().size() + 2);
        return topFold(window).filter(TopRowsFold.class::isInstance).isPresent()
                ? fold(window, input, Math.max(1, sizes.ofTable()), perRow, true)
                : regroup(window, input, distinct(window, input), perRow);
    }

    /** A group that loses its extreme is computed again, which happens to about the share of them that rows go. */
    private Flow fold(Plan operator, Flow input, double groups, double perRow, boolean keepsExtremes) {
        Flow result = compute(input, groups, perRow * input.rows());
        if (keepsExtremes && input.removes()) {
            double lost = input.share() / 2;
            incremental += hit(lost * groups) * result.lookup(Math.max(lost, 1 / groups), 1);
            statements += RULE_STATEMENTS;
        }
        // Asking for the keys' reach may list all files of a source, which a small fold must not wait for.
        boolean small = input.share() < SMALL_SHARE;
        return result.changing(
                2 * (small ? hitBy(input.share() * input.rows(), groups, 1) : touched(operator, input, groups)));
    }

    /** Looks up the input of the touched groups and runs the operator on it: old against new, unless they are stored. */
    private Flow regroup(Plan operator, Flow input, double groups, double perRow) {
        double cost = perRow * input.rows();
        Flow result = new Flow(input.rows(), input.scanning(), input.computing() + cost, 0, false);
        full += cost;
        if (input.share() == 0) {
            return result;
        }
        double reach = reach(operator);
        double touched = touched(operator, input, groups);
        boolean isStored = isTop(operator) || sizes.ofState(operator).isPresent();
        double values = input.rows() * operator.inputs().get(0).output().size();
        incremental += (topFold(operator).isPresent() ? 0 : input.lookup(touched, reach))
                + touched
                        * (HOLD * values
                                + (isStored ? cost : 2 * cost + 2 * MATCH * outputValues(operator, input, groups)));
        statements += 2 * RULE_STATEMENTS;
        return result.changing(2 * touched);
    }

    private static double outputValues(Plan operator, Flow input, double groups) {
        return operator.output().size() * (operator instanceof Plan.Aggregate ? groups : input.rows());
    }

    /** Returns the share of an operator's groups that hold a changed row, and notes it for the operators above. */
    private double touched(Plan operator, Flow input, double groups) {
        double reach = reach(operator);
        double touched = hitBy(input.share() * input.rows(), groups, reach);
        for (Column key : RegroupRule.keys(operator)) {
            KeyColumns.Known few = keys.known(key);
            double others = Math.max(0, input.share() - few.rows()) * input.rows();
            touched = Math.min(touched, few.values() + hitBy(others, groups, reach));
        }
        keys.touch(RegroupRule.keys(operator), touched);
        return touched;
    }

    /** Returns the share of some groups that so many random rows fall in: all within their reach, if the groups are few. */
    private static double hitBy(double count, double groups, double reach) {
        double within = Math.min(1, reach + 1 / groups);
        return groups <= 1 ? Math.signum(count) : within * hit(count / (groups * within));
    }

    private double distinct(Plan operator, Flow input) {
        return keys.distinct(Exprs.references(RegroupRule.keys(operator)), input.rows());
    }

    private double reach(Plan operator) {
        return keys.reach(Exprs.references(RegroupRule.keys(operator)));
    }

    /** Charges for writing rows, and for finding and deleting those that go. Returns the rows as they are then read. */
    private Flow store(Flow result, double rows, int width) {
        double values = rows * width;
        Flow stored = new Flow(
                rows,
                UnitCosts.scan(new ScanSize((long) rows, 3 * (long) values), width),
                0,
                result.share(),
                result.removes());
        full += values * WRITE;
        if (result.removes()) {
            double share = result.share() / 2;
            incremental += stored.lookup(share, 1) + share * values * (2 * HOLD + 2 * MATCH + WRITE);
            statements += 2 * RULE_STATEMENTS;
        } else {
            incremental += result.share() * values * WRITE;
        }
        return stored;
    }
}
