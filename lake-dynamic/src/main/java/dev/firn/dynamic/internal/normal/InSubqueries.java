package dev.firn.dynamic.internal.normal;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Spells IN over a subquery with EXISTS. A value that equals no candidate gives NULL, and not false, if there are
 * candidates and it or one of them is NULL. Two counts tell that, where it matters.
 */
record InSubqueries(EnclosingRows enclosing) {
    /** Rewrites a condition for which NULL is as good as false. */
    Expr inCondition(Expr condition) {
        if (condition instanceof Expr.And and) {
            return Exprs.and(and.terms().stream().map(this::inCondition).toList());
        } else if (condition instanceof Expr.Or) {
            return condition.withOperands(this::inCondition);
        } else if (condition instanceof Expr.Not not) {
            return spelled(not.operand(), (found, unknown) -> Exprs.and(new Expr.Not(found), new Expr.Not(unknown)))
                    .orElseGet(() -> inValue(condition));
        }
        return candidates(condition)
                .map(candidates -> found((Expr.Subquery) condition, candidates))
                .orElseGet(() -> inValue(condition));
    }

    Expr inValue(Expr value) {
        if (value instanceof Expr.Case choice) {
            return new Expr.Case(
                    choice.conditions().stream().map(this::inCondition).toList(),
                    choice.results().stream().map(this::inValue).toList(),
                    inValue(choice.otherwise()),
                    choice.type());
        }
        List<Expr> results = List.of(Exprs.TRUE, Exprs.nullOf(SqlType.BOOLEAN));
        return spelled(
                        value,
                        (found, unknown) ->
                                new Expr.Case(List.of(found, unknown), results, Exprs.FALSE, SqlType.BOOLEAN))
                .orElseGet(() -> value.withOperands(this::inValue));
    }

    /** Splits the subquery of an IN, if the expression is one and can become a join. */
    private Optional<Correlation> candidates(Expr expr) {
        return expr instanceof Expr.Subquery in
                        && in.quantifier() == Expr.Quantifier.ANY
                        && in.operator() == Expr.Operator.EQUAL
                        && in.compared().stream().allMatch(this::isKey)
                ? enclosing.split(in.plan())
                : Optional.empty();
    }

    private boolean isKey(Expr value) {
        Set<Column> columns = Exprs.columns(value);
        return !columns.isEmpty()
                && enclosing.rows().output().containsAll(columns)
                && !Exprs.hasSubquery(value)
                && !value.anyMatch(Operations::isNow);
    }

    /** Builds an IN of one column from two tests: that a candidate is equal, and that otherwise the result is NULL. */
    private Optional<Expr> spelled(Expr expr, BinaryOperator<Expr> result) {
        return candidates(expr)
                .filter(split -> split.isKeyed() && expr.operands().size() == 1)
                .map(split -> split.withRows(new Plan.Shared(split.rows())))
                .map(split -> result.apply(found((Expr.Subquery) expr, split), unknown((Expr.Subquery) expr, split)));
    }

    private static Expr found(Expr.Subquery in, Correlation candidates) {
        List<Expr> terms = new ArrayList<>(candidates.terms());
        for (int i = 0; i < in.compared().size(); i++) {
            terms.add(
                    Exprs.equal(in.compared().get(i), in.plan().output().get(i).reference()));
        }
        return Exprs.exists(Plans.filter(candidates.rows(), Exprs.and(terms)));
    }

    /** The subquery gives 0 for no candidates, 2 if one is NULL, and else 1. Few changes move that value. */
    private static Expr unknown(Expr.Subquery in, Correlation candidates) {
        Assignment rows = Assignment.of("ROWS", Functions.call("COUNT"));
        Assignment values = Assignment.of(
                "VALUES",
                new Expr.Aggregate(
                        Operations.COUNT,
                        Exprs.references(in.plan().output()),
                        rows.column().type()));
        Expr count = rows.column().reference();
        Expr level = new Expr.Case(
                List.of(
                        Exprs.equal(count, Exprs.of(0)),
                        Exprs.equal(count, values.column().reference())),
                List.of(Exprs.of(0), Exprs.of(1)),
                Exprs.of(2),
                SqlType.BIGINT);
        Plan counts = new Plan.Aggregate(
                Plans.filter(candidates.rows(), candidates.condition()), List.of(), List.of(rows, values));
        Plan nulls = new Plan.Project(counts, List.of(Assignment.of("NULLS", level)));
        Expr enough = Exprs.when(new Expr.IsNull(in.compared().get(0)), Exprs.of(1), Exprs.of(2));
        // DuckDB would sort the rows for an inequality.
        return new Expr.In(
                new Expr.Subquery(Expr.Quantifier.SCALAR, List.of(), Expr.Operator.EQUAL, nulls),
                List.of(enough, Exprs.of(2)));
    }
}
