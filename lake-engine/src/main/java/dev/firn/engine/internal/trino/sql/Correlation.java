package dev.firn.engine.internal.trino.sql;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A correlated plan, split into uncorrelated rows and the conditions that tie them to the enclosing query.
 *
 * @param rows a plan that refers to no enclosing query, and has at least the original's columns
 * @param terms the conditions that pick the rows for one enclosing row. They hold no subquery
 */
record Correlation(Plan rows, List<Expr> terms) {
    /** The enclosing rows, which may have become shared, and what to join them to. */
    record Sides(Plan left, Correlation right) {}

    static boolean isFree(Plan plan) {
        return Plans.outerColumns(plan).isEmpty();
    }

    /** Tells whether the expressions of an operator with one input read nothing else. */
    static boolean readsOnlyInput(Plan plan) {
        Set<Column> input = new HashSet<>(plan.inputs().get(0).output());
        return plan.exprs().stream().allMatch(expr -> input.containsAll(Exprs.columns(expr)));
    }

    /**
     * Splits a plan by pulling up its filters if the result passes the test, and otherwise by a {@link DependentJoin},
     * whose result {@link #isKeyed}.
     */
    static Sides sides(Plan enclosing, Plan plan, Predicate<Correlation> willDo) {
        return pulled(plan)
                .filter(willDo)
                .map(right -> new Sides(enclosing, right))
                .orElseGet(() -> DependentJoin.of(enclosing, plan));
    }

    /** Pulls the correlated terms out of the filters at the top of a plan, if nothing else in it is correlated. */
    static Optional<Correlation> pulled(Plan plan) {
        if (isFree(plan)) {
            return Optional.of(new Correlation(plan, List.of()));
        } else if (plan instanceof Plan.Filter filter) {
            return pulled(filter.input()).flatMap(below -> below.filtered(filter));
        } else if (plan instanceof Plan.Project project && readsOnlyInput(project)) {
            return pulled(project.input()).map(below -> below.projected(project));
        }
        return Optional.empty();
    }

    private Optional<Correlation> filtered(Plan.Filter filter) {
        Set<Column> own = new HashSet<>(filter.output());
        List<Expr> staying = new ArrayList<>();
        List<Expr> pulled = new ArrayList<>(terms);
        for (Expr term : Exprs.conjuncts(filter.condition())) {
            (own.containsAll(Exprs.columns(term)) ? staying : pulled).add(term);
        }
        return pulled.stream().anyMatch(Exprs::hasSubquery)
                ? Optional.empty()
                : Optional.of(new Correlation(Plans.filter(rows, Exprs.and(staying)), pulled));
    }

    private Correlation projected(Plan.Project project) {
        Set<Column> read = Exprs.columns(Exprs.and(terms));
        Stream<Assignment> kept = rows.output().stream().filter(read::contains).map(Assignment::keep);
        return new Correlation(
                new Plan.Project(
                        rows,
                        Stream.concat(project.assignments().stream(), kept)
                                .distinct()
                                .toList()),
                terms);
    }

    /** Tells whether the rows that an enclosing row matches form one group by some keys. */
    boolean isKeyed() {
        Set<Column> own = new HashSet<>(rows.output());
        return terms.stream()
                .allMatch(term -> Collections.disjoint(own, Exprs.columns(term))
                        || equality(term).isPresent());
    }

    /** Appends to each enclosing row the aggregates of the rows that it matches, or NULL if it matches none. */
    Plan summarized(Plan enclosing, List<Assignment> aggregates) {
        List<Assignment> keys = new ArrayList<>();
        List<Expr> on = new ArrayList<>();
        for (Expr term : terms) {
            on.add(equality(term)
                    .<Expr>map(found -> {
                        Assignment key = Assignment.of("KEY", found.right());
                        keys.add(key);
                        return new Expr.Comparison(
                                found.operator(), found.left(), key.column().reference());
                    })
                    .orElse(term));
        }
        if (keys.isEmpty()) {
            // Without a key there would be a row even for no input.
            keys.add(Assignment.of("KEY", Exprs.TRUE));
        }
        Plan groups = new Plan.Aggregate(
                Plans.extend(rows, keys), keys.stream().map(Assignment::column).toList(), aggregates);
        return new Plan.Join(Plan.JoinKind.LEFT, enclosing, groups, Exprs.and(on));
    }

    /** Returns a term as an equality whose right operand alone reads the rows, if it is one. */
    private Optional<Expr.Comparison> equality(Expr term) {
        if (!(term instanceof Expr.Comparison c)
                || (c.operator() != Expr.Operator.EQUAL && c.operator() != Expr.Operator.NOT_DISTINCT)) {
            return Optional.empty();
        }
        Set<Column> own = new HashSet<>(rows.output());
        return Stream.of(c, new Expr.Comparison(c.operator(), c.right(), c.left()))
                .filter(each -> own.containsAll(Exprs.columns(each.right()))
                        && Collections.disjoint(own, Exprs.columns(each.left())))
                .findFirst();
    }
}
