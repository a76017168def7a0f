package dev.firn.dynamic.internal.state;

import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The groups of an aggregation, which are maintained as those at the top of a query are. */
final class GroupState implements OperatorState {
    private final Plan.Aggregate aggregate;
    private final Plan query;
    private final Optional<StoredGroups> groups;

    GroupState(Plan.Aggregate aggregate) {
        this(aggregate, UnaryOperator.identity());
    }

    private GroupState(Plan.Aggregate aggregate, UnaryOperator<StoredGroups> adapted) {
        this.aggregate = aggregate;
        this.query = new Plan.Project(
                aggregate, aggregate.output().stream().map(Assignment::keep).toList());
        this.groups = StoredGroups.of(query, true).map(adapted);
    }

    /** Returns the same state, computed and folded in another way. */
    GroupState with(UnaryOperator<StoredGroups> adapted) {
        return new GroupState(aggregate, adapted);
    }

    @Override
    public Plan input() {
        return aggregate.input();
    }

    @Override
    public Plan query() {
        return query;
    }

    @Override
    public Optional<StoredGroups> groups() {
        return groups;
    }

    @Override
    public Plan operator(Plan kept) {
        return kept;
    }

    /** A sum moves with nearly every row, whereas a key or an extreme stays while its hidden row count changes. */
    @Override
    public boolean hasNetChange() {
        return aggregate.exprs().stream()
                .anyMatch(function -> ((Expr.Aggregate) function).operation().equals(Operations.SUM));
    }

    @Override
    public String description() {
        return "its groups";
    }
}
