package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The change of an operator that treats each row on its own, but also reads the clock, a subquery or a lateral one.
 * Added rows go through it as it is now, removed rows as it was, and the {@link AffectedRows} rows that stayed through both.
 */
final class DependentRule {
    private final Plan operator;
    private final Plan input;
    private final DeltaDerivation derivation;

    private DependentRule(Plan operator, DeltaDerivation derivation) {
        this.operator = operator;
        this.input = operator.inputs().get(0);
        this.derivation = derivation;
    }

    static Delta delta(Plan operator, DeltaDerivation derivation) {
        return new DependentRule(operator, derivation).delta();
    }

    private Delta delta() {
        SubqueryValues values = new SubqueryValues(operator, derivation);
        AffectedRows affected = new AffectedRows(input, values, derivation);
        if (operator instanceof Plan.Join lateral) {
            affected.byCorrelated(Plans.filter(lateral.right(), lateral.condition()));
        } else if (operator instanceof Plan.Filter filter) {
            affected.byCondition(filter.condition());
        } else {
            operator.exprs().forEach(affected::by);
        }
        Optional<Plan> again = affected.rows().flatMap(derivation::stored);
        Delta rows = Delta.sum(List.of(derivation.settled(input), new Delta(again, again)), input.output());
        Delta change = new Delta(
                rows.added().map(added -> over(added, values::now, UnaryOperator.identity())),
                rows.removed().map(removed -> over(removed, values::then, derivation::before)));
        return again.isPresent() ? derivation.settle(change) : change;
    }

    /** Applies the operator to some computed rows, with one version of its values and of its subqueries. */
    private Plan over(Plan rows, UnaryOperator<Expr> values, UnaryOperator<Plan> version) {
        UnaryOperator<Plan> subquery = plan -> narrowed(version.apply(plan), rows);
        UnaryOperator<Expr> exprs = expr -> Exprs.withSubplans(values.apply(expr), subquery);
        if (operator instanceof Plan.Join join) {
            return new Plan.Join(join.kind(), rows, subquery.apply(join.right()), exprs.apply(join.condition()), true);
        }
        return operator.with(unused -> rows, exprs);
    }

    /** Makes a correlated plan read only the keys that some enclosing rows ask for. */
    private Plan narrowed(Plan plan, Plan enclosing) {
        if (Correlation.isFree(plan)) {
            return plan;
        } else if (plan instanceof Plan.Filter filter
                && Correlation.isFree(filter.input())
                && derivation.lookup().sizes().isWorthLookup(filter.input())) {
            JoinKeys keys = JoinKeys.of(Exprs.conjuncts(filter.condition()), input.output(), filter.output());
            return new Plan.Filter(
                    derivation.lookup().matching(filter.input(), keys.indexed(), enclosing), filter.condition());
        }
        return plan.with(below -> narrowed(below, enclosing), expr -> expr);
    }
}
