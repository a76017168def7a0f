package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds to an inner join what follows from an OR in its condition. A warehouse finds a key inside an OR itself, but the rules
 * would pair a change with a whole table.
 */
final class ImpliedTerms {
    private ImpliedTerms() {}

    static Plan added(Plan plan) {
        if (!(plan instanceof Plan.Join join) || !JoinPlacement.isInner(join)) {
            return plan;
        }
        List<Expr> on = new ArrayList<>(Exprs.conjuncts(join.condition()));
        for (Expr term : List.copyOf(on)) {
            if (term instanceof Expr.Or or) {
                on.addAll(implied(or, tables(join).toList()));
            }
        }
        return new Plan.Join(join.kind(), join.left(), join.right(), Exprs.and(on));
    }

    private static Stream<Plan> tables(Plan plan) {
        return JoinPlacement.isInner(plan) ? plan.inputs().stream().flatMap(ImpliedTerms::tables) : Stream.of(plan);
    }

    private static boolean reads(Expr value, Plan table) {
        Set<Column> columns = Exprs.columns(value);
        return !columns.isEmpty() && table.output().containsAll(columns);
    }

    /**
     * Returns what follows from an OR: the terms that all its branches have, and for each table the OR of their terms on
     * that table. The OR itself stays, so its terms still guard each other.
     */
    private static List<Expr> implied(Expr.Or or, List<Plan> tables) {
        List<List<Expr>> branches = branches(or).stream()
                .map(branch -> Exprs.conjuncts(branch).stream()
                        .filter(term -> !FailingExprs.canFail(term) && !Exprs.hasSubquery(term))
                        .toList())
                .toList();
        List<Expr> common = branches.get(0).stream()
                .filter(term ->
                        branches.stream().allMatch(branch -> branch.stream().anyMatch(each -> isSame(each, term))))
                .toList();
        List<Expr> implied = new ArrayList<>(common);
        for (Plan table : tables) {
            List<Expr> own = branches.stream()
                    .map(branch -> Exprs.and(branch.stream()
                            .filter(term -> reads(term, table) && !common.contains(term))
                            .toList()))
                    .toList();
            if (!own.contains(Exprs.TRUE)) {
                implied.add(Exprs.or(own));
            }
        }
        return implied;
    }

    private static List<Expr> branches(Expr condition) {
        return condition instanceof Expr.Or or
                ? or.terms().stream().flatMap(term -> branches(term).stream()).toList()
                : List.of(condition);
    }

    private static boolean isSame(Expr term, Expr other) {
        return term.equals(other) || (term instanceof Expr.Comparison c && other.equals(c.flipped()));
    }
}
