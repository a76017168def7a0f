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
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The rows that subqueries refer to, and to which they are joined one by one. A subquery that cannot be joined without
 * changing its result or its errors is left as it is.
 */
final class EnclosingRows {
    private final Plan original;
    private Plan rows;

    EnclosingRows(Plan rows) {
        this.original = rows;
        this.rows = rows;
    }

    /** Returns the rows, with the columns of all that has been joined to them. */
    Plan rows() {
        return rows;
    }

    /** Splits a subquery's plan, if it refers to these rows alone. */
    Optional<Correlation> split(Plan plan) {
        // A join that reads the clock has no cheap rule.
        return original.output().containsAll(Plans.outerColumns(plan)) && !isGuarded(plan)
                ? Correlation.pulled(plan, this::through)
                        .filter(split -> !split.condition().anyMatch(Operations::isNow))
                : Optional.empty();
    }

    /** Tells whether something that can fail sees only the rows that correlating terms let pass. */
    private static boolean isGuarded(Plan plan) {
        if (plan.inputs().size() != 1 || Correlation.isFree(plan.inputs().get(0))) {
            return false;
        }
        Plan input = plan.inputs().get(0);
        return isGuarded(input)
                || plan.exprs().stream().anyMatch(expr -> FailingExprs.canFail(expr, input) || Exprs.hasSubquery(expr));
    }

    /** Lets an aggregation or a LIMIT treat the rows of each key apart. */
    private Optional<Correlation> through(Plan operator, Correlation below) {
        if (operator instanceof Plan.Sort sort && sort.limit().isEmpty() && sort.offset() == 0) {
            return Optional.of(below);
        } else if (!below.isKeyed()) {
            return Optional.empty();
        } else if (operator instanceof Plan.Aggregate groups
                && !groups.keys().isEmpty()
                && groups.sets().isEmpty()) {
            return Optional.of(WantedKeys.roughly(below, original).grouped(groups.keys(), groups.aggregates()));
        } else if (operator instanceof Plan.Sort sort && sort.offset() == 0) {
            Correlation keyed = WantedKeys.roughly(below, original).keyed();
            Assignment place = Assignment.of(
                    "PLACE", new Expr.Window(Operations.rowNumber(), Exprs.references(keyed.read()), sort.keys()));
            Expr first = new Expr.Comparison(
                    Expr.Operator.LESS_OR_EQUAL,
                    place.column().reference(),
                    Exprs.of(sort.limit().orElseThrow()));
            return Optional.of(keyed.withRows(new Plan.Filter(new Plan.Window(keyed.rows(), List.of(place)), first)));
        }
        return Optional.empty();
    }

    /** Joins the subqueries of an expression, and returns it over the {@link #rows}. */
    Expr joined(Expr expr, Plan.JoinKind kind) {
        if (!(expr instanceof Expr.Subquery subquery) || subquery.quantifier() == Expr.Quantifier.ANY) {
            return expr.withOperands(operand -> joined(operand, kind));
        } else if (Correlation.isFree(subquery.plan())) {
            return expr;
        }
        Plan plan = subquery.plan();
        if (subquery.quantifier() == Expr.Quantifier.EXISTS) {
            return split(plan).filter(Correlation::isKeyed).map(this::found).orElse(expr);
        }
        return total(plan, kind)
                .map(values -> values.get(0))
                .or(() -> single(plan))
                .orElse(expr);
    }

    private Expr found(Correlation split) {
        Correlation keys = WantedKeys.roughly(split, original).grouped(List.of(), List.of());
        return Exprs.isNotNull(appended(keys, Exprs.TRUE));
    }

    /** Joins a scalar subquery that ends in LIMIT 1, and so cannot fail for having several rows. */
    private Optional<Expr> single(Plan plan) {
        Plan top = plan;
        while (top instanceof Plan.Project project) {
            top = project.input();
        }
        return top instanceof Plan.Sort sort && sort.limit().equals(OptionalLong.of(1)) && !Correlation.isFree(sort)
                ? split(plan).map(split -> appended(split, plan.output().get(0).reference()))
                : Optional.empty();
    }

    /** Appends a value of the one row at most that each row matches. */
    private Expr appended(Correlation match, Expr value) {
        Assignment column = Assignment.of("VALUE", value);
        Correlation one = apart(match.withRows(Plans.extend(match.rows(), List.of(column))), List.of(column.column()));
        return Exprs.substitute(column.column().reference(), join(one, Plan.JoinKind.LEFT));
    }

    /** Keeps some columns, and gives those that the terms read new names, as one subquery may be joined twice. */
    private static Correlation apart(Correlation split, List<Column> kept) {
        List<Column> read = split.read();
        List<Column> copies = read.stream().map(Column::copy).toList();
        return new Correlation(
                Plans.as(Plans.select(split.rows(), Lists.concat(kept, read)), Lists.concat(kept, copies)),
                Exprs.conjuncts(Exprs.substitute(split.condition(), Exprs.mapping(read, copies))));
    }

    /**
     * Joins a plan that is a correlated {@link Total}, and returns the values of its columns.
     *
     * @param kind LEFT, or INNER if the rows without a group are not wanted
     */
    Optional<List<Expr>> total(Plan plan, Plan.JoinKind kind) {
        return Total.of(plan)
                .filter(total -> original.output().containsAll(Plans.outerColumns(plan)))
                .filter(total -> total.values().values().stream().noneMatch(value -> value.anyMatch(Operations::isNow)))
                .flatMap(total -> split(total.aggregation().input())
                        .filter(split -> split.isKeyed() && !split.read().isEmpty())
                        .map(split -> summarized(total, split, plan.output(), kind)));
    }

    private List<Expr> summarized(Total total, Correlation split, List<Column> output, Plan.JoinKind kind) {
        boolean canFail = total.aggregation().exprs().stream().anyMatch(FailingExprs::canFail);
        Correlation wanted = canFail ? WantedKeys.exactly(split, original) : WantedKeys.roughly(split, original);
        List<Assignment> copies = total.copies();
        Map<Column, Expr> joined = join(wanted.grouped(List.of(), copies), kind);
        return output.stream()
                .map(column -> Exprs.substitute(total.over(copies, column.reference()), joined))
                .toList();
    }

    /**
     * Joins the one row at most that each row matches, and returns how to read its columns. After a left join they are
     * read through the condition, so that a filter that can fail is not moved to the rows that nothing matches.
     */
    private Map<Column, Expr> join(Correlation match, Plan.JoinKind kind) {
        rows = match.joined(kind, rows);
        Map<Column, Expr> values = new HashMap<>();
        if (kind == Plan.JoinKind.LEFT) {
            match.rows()
                    .output()
                    .forEach(column -> values.put(
                            column, Exprs.when(match.condition(), column.reference(), Exprs.nullOf(column.type()))));
        }
        return values;
    }
}
