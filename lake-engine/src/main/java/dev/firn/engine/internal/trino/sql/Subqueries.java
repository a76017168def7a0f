package dev.firn.engine.internal.trino.sql;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.optimize.Total;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Rewrites subqueries and lateral, SEMI, ANTI and ASOF joins as plain joins, because Trino decorrelates only a few shapes. What
 * stays is a whole assignment of a projection: a subquery that refers to nothing outside it, or EXISTS over one filter.
 */
final class Subqueries {
    /** Rows with more columns, and a subquery's value over them. */
    private record Joined(Plan rows, Expr value) {}

    private Subqueries() {}

    /** Rewrites a plan that refers to no enclosing query. Shared plans are left for when they are rendered. */
    static Plan lowered(Plan plan) {
        if (plan instanceof Plan.Shared) {
            return plan;
        }
        return step(plan)
                .map(Subqueries::lowered)
                .orElseGet(() -> plan.with(Subqueries::lowered, expr -> Exprs.withSubplans(expr, Subqueries::lowered)));
    }

    private static Optional<Plan> step(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        return plan.exprs().stream()
                .filter(expr -> !(plan instanceof Plan.Project && expr instanceof Expr.Subquery whole && stays(whole)))
                .filter(Exprs::hasSubquery)
                .findFirst()
                .map(expr -> plan instanceof Plan.Values values ? DependentJoin.asUnion(values) : hoisted(plan, expr));
    }

    private static boolean stays(Expr.Subquery subquery) {
        Plan plan = subquery.plan();
        if (subquery.quantifier() == Expr.Quantifier.EXISTS && plan instanceof Plan.Filter filter) {
            return Correlation.isFree(plan)
                    || (Correlation.isFree(filter.input())
                            && !Exprs.hasSubquery(filter.condition())
                            && Correlation.pulled(plan)
                                    .filter(Correlation::isKeyed)
                                    .isEmpty());
        }
        return Correlation.isFree(plan)
                && (subquery.quantifier() != Expr.Quantifier.ANY
                        || (subquery.operator() == Expr.Operator.EQUAL
                                && subquery.compared().size() == 1
                                && !Exprs.hasSubquery(subquery.compared().get(0))));
    }

    private static Optional<Plan> join(Plan.Join join) {
        Plan.JoinKind kind = join.kind();
        if (kind == Plan.JoinKind.ASOF) {
            return Optional.of(new Plan.Join(Plan.JoinKind.LEFT, join.left(), nearest(join), Exprs.TRUE, true));
        } else if (kind == Plan.JoinKind.SEMI || kind == Plan.JoinKind.ANTI) {
            Expr exists = Exprs.exists(Plans.filter(join.right(), join.condition()));
            return Optional.of(
                    new Plan.Filter(join.left(), kind == Plan.JoinKind.SEMI ? exists : new Expr.Not(exists)));
        } else if (join.lateral()) {
            Plan right = Plans.filter(join.right(), join.condition());
            DependentJoin.Sides sides = DependentJoin.sides(join.left(), right, any -> true);
            return Optional.of(Plans.select(sides.right().joined(kind, sides.left()), join.output()));
        }
        return Exprs.hasSubquery(join.condition()) ? Optional.of(withPlainCondition(join)) : Optional.empty();
    }

    /** Returns the right row that an ASOF join gives a left one. */
    private static Plan nearest(Plan.Join join) {
        List<Expr> terms = Exprs.conjuncts(join.condition());
        Expr.Comparison match = (Expr.Comparison) terms.get(terms.size() - 1);
        boolean flipped = Collections.disjoint(join.right().output(), Exprs.columns(match.right()));
        Expr.Operator operator = flipped ? match.operator().flipped() : match.operator();
        boolean earlier = operator == Expr.Operator.GREATER || operator == Expr.Operator.GREATER_OR_EQUAL;
        SortKey key = new SortKey(flipped ? match.left() : match.right(), earlier, false);
        return new Plan.Sort(new Plan.Filter(join.right(), join.condition()), List.of(key), OptionalLong.of(1), 0);
    }

    private static Plan withPlainCondition(Plan.Join join) {
        if (join.kind() == Plan.JoinKind.INNER) {
            List<Expr> terms = Exprs.conjuncts(join.condition());
            Expr plain = Exprs.and(
                    terms.stream().takeWhile(term -> !Exprs.hasSubquery(term)).toList());
            Expr rest = Exprs.and(
                    terms.stream().dropWhile(term -> !Exprs.hasSubquery(term)).toList());
            return new Plan.Filter(new Plan.Join(join.kind(), join.left(), join.right(), plain), rest);
        }
        Plan left = new Plan.Join(Plan.JoinKind.LEFT, join.left(), join.right(), join.condition(), true);
        Plan right = new Plan.Join(Plan.JoinKind.LEFT, join.right(), join.left(), join.condition(), true);
        return switch (join.kind()) {
            case LEFT -> left;
            case RIGHT -> Plans.select(right, join.output());
            default -> throw TrinoTemplates.refusal("A subquery in the condition of a FULL JOIN");
        };
    }

    /** Takes one subquery out of an operator with one input. */
    private static Plan hoisted(Plan plan, Expr holder) {
        Expr spelled = withoutLets(plan instanceof Plan.Filter ? asExists(holder) : holder);
        if (!spelled.equals(holder)) {
            return plan.with(input -> input, expr -> expr.equals(holder) ? spelled : expr);
        }
        Expr.Subquery subquery = innermost(holder);
        Plan input = plan.inputs().get(0);
        if (!input.output().containsAll(Exprs.columns(subquery))) {
            throw TrinoTemplates.refusal("A subquery in a lambda");
        }
        Joined joined = joined(input, subquery);
        Plan changed = plan.with(any -> joined.rows(), expr -> replaced(expr, subquery, joined.value()));
        return changed.output().equals(plan.output()) ? changed : Plans.select(changed, plan.output());
    }

    /** A filter drops NULL as it does false, so for its terms one EXISTS says all that ANY does. */
    private static Expr asExists(Expr condition) {
        List<Expr> terms = Exprs.conjuncts(condition);
        List<Expr> changed = terms.stream()
                .map(term -> term instanceof Expr.Subquery any && any.quantifier() == Expr.Quantifier.ANY && !stays(any)
                        ? Exprs.exists(Plans.filter(any.plan(), test(any)))
                        : term)
                .toList();
        return changed.equals(terms) ? condition : Exprs.and(changed);
    }

    /** A subquery can be computed only from columns, so a bound value that one reads is spelled out. */
    private static Expr withoutLets(Expr expr) {
        if (expr instanceof Expr.Let let
                && let.body()
                        .anyMatch(each -> each instanceof Expr.Subquery
                                && Exprs.columns(each).contains(let.column()))) {
            return Exprs.substitute(let.body(), Map.of(let.column(), repeatable(let.value())));
        }
        return expr.withOperands(Subqueries::withoutLets);
    }

    private static Expr repeatable(Expr value) {
        if (Plans.determinism(new Plan.Filter(Plans.ONE_ROW, value)) == Operation.Determinism.VOLATILE) {
            throw TrinoTemplates.refusal("A random value that a subquery reads");
        }
        return value;
    }

    private static Expr.Subquery innermost(Expr expr) {
        return expr.operands().stream()
                .filter(Exprs::hasSubquery)
                .findFirst()
                .map(Subqueries::innermost)
                .orElseGet(() -> (Expr.Subquery) expr);
    }

    private static Expr replaced(Expr expr, Expr.Subquery subquery, Expr value) {
        return expr.equals(subquery) ? value : expr.withOperands(operand -> replaced(operand, subquery, value));
    }

    private static Joined joined(Plan input, Expr.Subquery subquery) {
        if (stays(subquery)) {
            Assignment value = Assignment.of("VALUE", subquery);
            return new Joined(
                    Plans.extend(input, List.of(value)), value.column().reference());
        }
        Plan plan = subquery.plan();
        return switch (subquery.quantifier()) {
            case EXISTS -> found(input, plan);
            case SCALAR -> scalar(input, plan, plan.output().get(0).reference());
            case ANY ->
                new Joined(
                        input,
                        new Expr.Case(
                                List.of(
                                        Exprs.exists(Plans.filter(plan, test(subquery))),
                                        Exprs.exists(Plans.filter(plan, new Expr.IsNull(test(subquery))))),
                                List.of(Exprs.TRUE, Exprs.nullOf(SqlType.BOOLEAN)),
                                Exprs.FALSE,
                                SqlType.BOOLEAN));
        };
    }

    private static Expr test(Expr.Subquery any) {
        List<Column> columns = any.plan().output();
        return Exprs.and(IntStream.range(0, columns.size())
                .mapToObj(i -> new Expr.Comparison(
                        any.operator(),
                        repeatable(any.compared().get(i)),
                        columns.get(i).reference()))
                .toList());
    }

    private static Joined found(Plan input, Plan plan) {
        DependentJoin.Sides sides = DependentJoin.sides(input, plan, any -> true);
        Correlation right = sides.right();
        if (!right.isKeyed()) {
            return new Joined(input, Exprs.exists(new Plan.Filter(right.rows(), Exprs.and(right.terms()))));
        }
        Assignment rows = Assignment.of("ROWS", Functions.call("COUNT"));
        return new Joined(
                right.summarized(sides.left(), List.of(rows)),
                Exprs.isNotNull(rows.column().reference()));
    }

    private static Joined scalar(Plan input, Plan plan, Expr value) {
        Total total = Total.of(plan).orElse(null);
        if (total != null) {
            total.values().values().forEach(Subqueries::repeatable);
            DependentJoin.Sides sides =
                    DependentJoin.sides(input, total.aggregation().input(), Correlation::isKeyed);
            List<Assignment> aggregates = total.copies();
            return new Joined(sides.right().summarized(sides.left(), aggregates), total.over(aggregates, value));
        }
        DependentJoin.Sides sides = DependentJoin.sides(input, plan, Correlation::isKeyed);
        Assignment rows = Assignment.of("ROWS", Functions.call("COUNT"));
        Assignment only = Assignment.of("VALUE", Functions.call("ANY_VALUE", value));
        return new Joined(
                sides.right().summarized(sides.left(), List.of(rows, only)),
                Exprs.when(
                        new Expr.Comparison(Expr.Operator.GREATER, rows.column().reference(), Exprs.of(1)),
                        Functions.fail(ErrorCode.TOO_MANY_ROWS, Exprs.of(TrinoErrors.SEVERAL_ROWS), value.type()),
                        only.column().reference()));
    }
}
