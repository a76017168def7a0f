package dev.firn.dynamic.internal.normal;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.optimize.Total;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns subqueries and lateral joins into plain joins. Each method rewrites one operator, whose inputs and subqueries
 * have been rewritten. A scalar subquery that refers to nothing outside it stays, as its value seldom affects many rows.
 */
final class Decorrelation {
    private Decorrelation() {}

    static Plan ofLateral(Plan plan) {
        if (!(plan instanceof Plan.Join join) || !join.lateral() || !Correlation.isFree(join.left())) {
            return plan;
        }
        EnclosingRows left = new EnclosingRows(join.left());
        List<Column> columns = join.right().output();
        Optional<List<Expr>> values =
                join.kind() == JoinKind.INNER || join.condition().equals(Exprs.TRUE)
                        ? left.total(join.right(), JoinKind.LEFT)
                        : Optional.empty();
        if (values.isPresent()) {
            List<Assignment> computed = IntStream.range(0, columns.size())
                    .mapToObj(i -> new Assignment(columns.get(i), values.get().get(i)))
                    .toList();
            return Plans.filter(Plans.select(Plans.extend(left.rows(), computed), join.output()), join.condition());
        }
        return left.split(Plans.filter(join.right(), join.condition()))
                .map(right -> Plans.select(right.joined(join.kind(), join.left()), join.output()))
                .orElse(plan);
    }

    static Plan ofSubqueries(Plan plan) {
        if (plan.exprs().stream().noneMatch(Exprs::hasSubquery)
                || plan.inputs().size() != 1
                || !Correlation.isFree(plan.inputs().get(0))) {
            return plan;
        } else if (plan instanceof Plan.Filter filter) {
            return filtered(filter);
        }
        EnclosingRows input = new EnclosingRows(plan.inputs().get(0));
        Plan plain =
                plan.with(same -> same, expr -> input.joined(new InSubqueries(input).inValue(expr), JoinKind.LEFT));
        return Plans.select(plain.with(unused -> input.rows(), expr -> expr), plan.output());
    }

    /** Applies a filter term by term. Those that refer to an enclosing query stay on top, where it can pull them out. */
    private static Plan filtered(Plan.Filter filter) {
        List<Expr> own = new ArrayList<>();
        List<Expr> correlated = new ArrayList<>();
        for (Expr term : Exprs.conjuncts(filter.condition())) {
            (filter.output().containsAll(Exprs.columns(term)) ? own : correlated).add(term);
        }
        Plan rows = filter.input();
        Expr spelled = new InSubqueries(new EnclosingRows(rows)).inCondition(Exprs.and(guarded(own)));
        for (Expr term : Exprs.conjuncts(spelled)) {
            Plan before = rows;
            rows = matched(before, term).orElseGet(() -> tested(before, term));
        }
        return Plans.filter(rows, Exprs.and(correlated));
    }

    /** Makes one CASE of the terms up to the last that can fail, which would otherwise be moved below the joins. */
    private static List<Expr> guarded(List<Expr> terms) {
        int last = IntStream.range(0, terms.size())
                .filter(i -> FailingExprs.canFail(terms.get(i)))
                .max()
                .orElse(0);
        if (last == 0) {
            return terms;
        }
        Expr inOrder = Exprs.TRUE;
        for (int i = last; i >= 0; i--) {
            inOrder = Exprs.when(terms.get(i), inOrder, Exprs.FALSE);
        }
        return Lists.prepend(inOrder, terms.subList(last + 1, terms.size()));
    }

    /** Applies a correlated EXISTS or NOT EXISTS as a semi or anti join. */
    private static Optional<Plan> matched(Plan rows, Expr term) {
        JoinKind kind = term instanceof Expr.Not ? JoinKind.ANTI : JoinKind.SEMI;
        Expr test = term instanceof Expr.Not not ? not.operand() : term;
        if (!(test instanceof Expr.Subquery exists) || exists.quantifier() != Expr.Quantifier.EXISTS) {
            return Optional.empty();
        }
        return new EnclosingRows(rows)
                .split(exists.plan())
                .filter(right -> !right.read().isEmpty())
                .map(right -> JoinPlacement.matching(kind, rows, right));
    }

    private static Plan tested(Plan rows, Expr term) {
        EnclosingRows enclosing = new EnclosingRows(rows);
        Expr plain = enclosing.joined(term, needsGroup(term) ? JoinKind.INNER : JoinKind.LEFT);
        boolean moves = enclosing.rows().equals(rows)
                && !FailingExprs.canFail(term)
                && Exprs.subplans(term).stream().allMatch(Correlation::isFree);
        return moves
                ? JoinPlacement.lowest(rows, Exprs.columns(term), input -> Plans.filter(input, term))
                : Plans.select(Plans.filter(enclosing.rows(), plain), rows.output());
    }

    /** Tells whether a term may become a join's condition, and fails to hold wherever its one subquery has no rows. */
    private static boolean needsGroup(Expr term) {
        return term instanceof Expr.Comparison comparison
                && comparison.operator() != Expr.Operator.NOT_DISTINCT
                && Exprs.subplans(term).size() == 1
                && !FailingExprs.canFail(term)
                && !term.anyMatch(Operations::isNow)
                && term.operands().stream().anyMatch(side -> passesNull(side, Decorrelation::isNullWithoutRows));
    }

    /** Tells whether a value is a total that is NULL for no rows, and that cannot fail for any group. */
    private static boolean isNullWithoutRows(Expr value) {
        if (value instanceof Expr.Subquery subquery && subquery.quantifier() == Expr.Quantifier.SCALAR) {
            Expr result = subquery.plan().output().get(0).reference();
            return Total.of(subquery.plan())
                    .filter(total -> {
                        List<Assignment> copies = total.copies();
                        Set<Expr> nulls = copies.stream()
                                .map(each -> each.column().reference())
                                .collect(Collectors.toSet());
                        return passesNull(total.over(copies, result), nulls::contains)
                                && !FailingExprs.canFail(Exprs.substitute(result, total.values()), total.aggregation());
                    })
                    .isPresent();
        }
        return false;
    }

    /** Tells whether an expression is NULL wherever the parts that pass a test are. */
    private static boolean passesNull(Expr value, Predicate<Expr> isNull) {
        return isNull.test(value)
                || (value instanceof Expr.Call call
                        && !call.operation().takesNull()
                        && call.arguments().stream().anyMatch(argument -> passesNull(argument, isNull)));
    }
}
