package dev.firn.sql.spi.optimize;

import dev.firn.api.spi.Lists;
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
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A correlated plan, split into uncorrelated rows and the conditions that tie them to the enclosing query.
 *
 * @param rows a plan that refers to no enclosing query, and has at least the original's columns
 * @param terms the conditions that pick the rows for one enclosing row. They hold no subquery
 */
public record Correlation(Plan rows, List<Expr> terms) {
    public static boolean isFree(Plan plan) {
        return Plans.outerColumns(plan).isEmpty();
    }

    /** Tells whether the expressions of an operator with one input read nothing else. */
    public static boolean readsOnlyInput(Plan plan) {
        Set<Column> input = new HashSet<>(plan.inputs().get(0).output());
        return plan.exprs().stream().allMatch(expr -> input.containsAll(Exprs.columns(expr)));
    }

    /** Pulls the correlated terms out of the filters at the top of a plan, if nothing else in it is correlated. */
    public static Optional<Correlation> pulled(Plan plan) {
        return pulled(plan, (operator, below) -> Optional.empty());
    }

    /**
     * As {@link #pulled(Plan)}, but the terms may pass other operators too.
     *
     * @param through splits an operator that reads only its one input, given that input's split
     */
    public static Optional<Correlation> pulled(
            Plan plan, BiFunction<Plan, Correlation, Optional<Correlation>> through) {
        if (isFree(plan)) {
            return Optional.of(new Correlation(plan, List.of()));
        } else if (plan instanceof Plan.Filter filter) {
            return pulled(filter.input(), through).flatMap(below -> below.filtered(filter));
        } else if (plan.inputs().size() != 1 || !readsOnlyInput(plan)) {
            return Optional.empty();
        }
        return pulled(plan.inputs().get(0), through)
                .flatMap(below -> plan instanceof Plan.Project project
                        ? Optional.of(below.projected(project))
                        : through.apply(plan, below));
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
        Stream<Assignment> kept = read().stream().map(Assignment::keep);
        return withRows(new Plan.Project(
                rows,
                Stream.concat(project.assignments().stream(), kept).distinct().toList()));
    }

    public Correlation withRows(Plan other) {
        return new Correlation(other, terms);
    }

    public Expr condition() {
        return Exprs.and(terms);
    }

    /** Returns the columns of the rows that the terms read. */
    public List<Column> read() {
        Set<Column> read = Exprs.columns(condition());
        return rows.output().stream().filter(read::contains).toList();
    }

    /** Tells whether the rows that an enclosing row matches form one group by some keys. */
    public boolean isKeyed() {
        Set<Column> own = new HashSet<>(rows.output());
        return terms.stream()
                .allMatch(term -> Collections.disjoint(own, Exprs.columns(term))
                        || equality(term).isPresent());
    }

    /** Appends the keys of a split that {@link #isKeyed} to its rows, so that the terms {@link #read} those alone. */
    public Correlation keyed() {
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
        return new Correlation(Plans.extend(rows, keys), on);
    }

    /** Groups the rows that each enclosing row matches by some more keys. No rows give no group. */
    public Correlation grouped(List<Column> more, List<Assignment> aggregates) {
        Correlation keyed = keyed();
        List<Column> keys = Lists.concat(keyed.read(), more);
        if (keys.isEmpty()) {
            // Without a key there would be a row even for no input.
            Assignment key = Assignment.of("KEY", Exprs.TRUE);
            return withRows(new Plan.Aggregate(Plans.extend(rows, List.of(key)), List.of(key.column()), aggregates));
        }
        return keyed.withRows(new Plan.Aggregate(keyed.rows, keys, aggregates));
    }

    /** Joins the enclosing rows to those that they match. */
    public Plan joined(Plan.JoinKind kind, Plan enclosing) {
        return new Plan.Join(kind, enclosing, rows, condition());
    }

    /** Appends to each enclosing row the aggregates of the rows that it matches, or NULL if it matches none. */
    public Plan summarized(Plan enclosing, List<Assignment> aggregates) {
        return grouped(List.of(), aggregates).joined(Plan.JoinKind.LEFT, enclosing);
    }

    /** Returns a term as an equality whose right operand alone reads the rows, if it is one. */
    public Optional<Expr.Comparison> equality(Expr term) {
        if (!(term instanceof Expr.Comparison c)
                || (c.operator() != Expr.Operator.EQUAL && c.operator() != Expr.Operator.NOT_DISTINCT)) {
            return Optional.empty();
        }
        Set<Column> own = new HashSet<>(rows.output());
        return Stream.of(c, c.flipped())
                .filter(each -> own.containsAll(Exprs.columns(each.right()))
                        && Collections.disjoint(own, Exprs.columns(each.left())))
                .findFirst();
    }
}
