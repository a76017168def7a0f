package dev.firn.dynamic.internal.state;

import dev.firn.dynamic.internal.delta.JoinKeys;
import dev.firn.dynamic.internal.delta.Lookup;
import dev.firn.dynamic.internal.delta.OuterJoinRule;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The keys of a join's right side, each with its number of rows. They tell whether a left row has a match, which is all
 * that a semi or an anti join asks, and what a left join asks beyond an inner one.
 */
final class MatchState implements OperatorState {
    private static final int SAMPLED_ROWS = 64;

    /** A left join over its state has its left side twice, and one more anti join. This many allow three in a row. */
    private static final int MOST_ANTI_JOINS_BELOW = 3;

    private final Plan.Join join;
    private final GroupState keys;
    private final Expr condition;

    private MatchState(Plan.Join join, JoinKeys equal) {
        List<Assignment> values =
                equal.right().stream().map(key -> Assignment.of("KEY", key)).toList();
        Plan rows = new Plan.Project(join.right(), values);
        this.join = join;
        this.keys = new GroupState(new Plan.Aggregate(rows, rows.output(), List.of()));
        this.condition = Exprs.and(IntStream.range(0, values.size())
                .mapToObj(i -> new Expr.Comparison(
                        ((Expr.Comparison) equal.terms().get(i)).operator(),
                        equal.left().get(i),
                        values.get(i).column().reference()))
                .toList());
    }

    /** Returns the state of a join whose condition only equates keys. */
    static Optional<OperatorState> of(Plan.Join join) {
        JoinKeys equal = JoinKeys.of(join);
        boolean fits = EnumSet.of(Plan.JoinKind.SEMI, Plan.JoinKind.ANTI, Plan.JoinKind.LEFT)
                        .contains(join.kind())
                && !equal.terms().isEmpty()
                && equal.terms().equals(Exprs.conjuncts(join.condition()))
                && (join.kind() != Plan.JoinKind.LEFT || antiJoins(join.left()) <= MOST_ANTI_JOINS_BELOW);
        return fits ? Optional.of(new MatchState(join, equal)) : Optional.empty();
    }

    private static long antiJoins(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        return operators.stream()
                .filter(each -> each instanceof Plan.Join join && join.kind() == Plan.JoinKind.ANTI)
                .count();
    }

    @Override
    public Plan input() {
        return join.right();
    }

    @Override
    public Plan query() {
        return keys.query();
    }

    @Override
    public Optional<StoredGroups> groups() {
        return keys.groups();
    }

    /** Counts the rows of a few keys. If each has few, looking those up is as cheap as looking up the state. */
    @Override
    public boolean mayPay(Lookup lookup) {
        Plan rows = unfiltered(keys.input()).orElseGet(keys::input);
        Expr present = Exprs.and(
                Exprs.references(rows.output()).stream().map(Exprs::isNotNull).toList());
        Plan first = new Plan.Sort(Plans.filter(rows, present), List.of(), OptionalLong.of(SAMPLED_ROWS), 0);
        Workspace workspace = lookup.workspace();
        Materialized sample = workspace.materialize(Plans.distinct(first));
        Plan found = lookup.rows(rows, rows.output(), ChangedKeys.nonNull(sample.scan(), workspace));
        return lookup.sizes().isReduction(sample.rowCount(), workspace.count(found));
    }

    /** Returns a scan's columns without the filters above it, which would have to be read and could not spare the scan. */
    private static Optional<Plan> unfiltered(Plan rows) {
        if (rows instanceof Plan.Scan scan) {
            return Optional.of(scan.withPruning(List.of()));
        } else if (rows instanceof Plan.Filter filter) {
            return unfiltered(filter.input());
        }
        return rows instanceof Plan.Project && rows.exprs().stream().allMatch(Exprs::isAtom)
                ? unfiltered(rows.inputs().get(0)).map(scan -> rows.with(input -> scan, expr -> expr))
                : Optional.empty();
    }

    @Override
    public Plan operator(Plan kept) {
        if (join.kind() != Plan.JoinKind.LEFT) {
            return new Plan.Join(join.kind(), join.left(), kept, condition);
        }
        Plan matched = new Plan.Join(Plan.JoinKind.INNER, join.left(), join.right(), join.condition());
        Plan unmatched = new Plan.Join(Plan.JoinKind.ANTI, join.left(), kept, condition);
        return Plans.unionAll(List.of(matched, OuterJoinRule.padded(unmatched, join)), join.output());
    }

    @Override
    public String description() {
        return "the number of right rows for each key";
    }
}
