package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the left rows of an ASOF JOIN that a changed right row can affect: those that it matches, up to the next of
 * today's right rows. If that one is new, it has a reach of its own.
 */
final class AsOfReach {
    private AsOfReach() {}

    /** Keeps the left rows within reach of some changed right rows, which are cheap to compute again. */
    static Plan within(Plan left, Plan changed, Plan.Join join, DeltaDerivation derivation) {
        List<Column> columns = join.right().output();
        List<Expr.Comparison> terms = Exprs.conjuncts(join.condition()).stream()
                .map(term -> leftFirst((Expr.Comparison) term, columns))
                .toList();
        // The compared values become columns, which are NULL where there is no next row.
        List<Assignment> values =
                terms.stream().map(term -> Assignment.of("NEXT", term.right())).toList();
        Plan others = new Plan.Project(join.right(), values);
        List<Expr> between = IntStream.range(0, terms.size())
                .<Expr>mapToObj(i -> new Expr.Comparison(
                        onward(terms.get(i).operator()),
                        terms.get(i).right(),
                        values.get(i).column().reference()))
                .toList();
        if (derivation.isWorthLookup(join.right())) {
            JoinKeys keys = JoinKeys.of(between, columns, others.output()).indexed();
            others = derivation.lookup().matching(others, keys, changed);
        }
        Expr.Comparison match = terms.get(terms.size() - 1);
        Expr next = values.get(values.size() - 1).column().reference();
        Plan reaches = Materialized.once(
                new Plan.Join(Plan.JoinKind.ASOF, changed, others, Exprs.and(between)), derivation.workspace());
        Expr beforeNext = Exprs.or(
                new Expr.IsNull(next), new Expr.Not(new Expr.Comparison(match.operator(), match.left(), next)));
        return new Plan.Join(Plan.JoinKind.SEMI, left, reaches, Exprs.and(join.condition(), beforeNext));
    }

    private static Expr.Comparison leftFirst(Expr.Comparison term, List<Column> rightColumns) {
        return rightColumns.containsAll(Exprs.columns(term.right())) ? term : term.flipped();
    }

    /** Returns how a right row compares with those that are nearer to the left rows which it matches. */
    private static Expr.Operator onward(Expr.Operator match) {
        return switch (match) {
            case GREATER, GREATER_OR_EQUAL -> Expr.Operator.LESS;
            case LESS, LESS_OR_EQUAL -> Expr.Operator.GREATER;
            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> match;
        };
    }
}
