package dev.firn.engine.internal.trino.sql;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Computes a correlated plan of any shape once for all enclosing rows: the distinct values of the columns that it refers
 * to are joined in at its leaves, and carried up through each operator as a key.
 */
final class DependentJoin {
    private final Plan enclosing;
    private final List<Column> outer;

    private DependentJoin(Plan enclosing, List<Column> outer) {
        this.enclosing = enclosing;
        this.outer = outer;
    }

    /** The enclosing rows, which may have become shared, and what to join them to. */
    record Sides(Plan left, Correlation right) {}

    /**
     * Splits a plan by pulling up its filters if the result passes the test, and otherwise by a dependent join, whose
     * result is {@linkplain Correlation#isKeyed keyed}.
     */
    static Sides sides(Plan enclosing, Plan plan, Predicate<Correlation> willDo) {
        return Correlation.pulled(plan)
                .filter(willDo)
                .map(right -> new Sides(enclosing, right))
                .orElseGet(() -> of(enclosing, plan));
    }

    private static Sides of(Plan enclosing, Plan plan) {
        Set<Column> read = Plans.outerColumns(plan);
        if (read.stream().anyMatch(column -> column.type().kind() == SqlType.Kind.TIMESTAMP_TZ)) {
            // Trino would take equal instants with different offsets for one value.
            throw TrinoTemplates.refusal("A subquery of this shape that refers to a TIMESTAMP_TZ outside it");
        }
        Plan shared = enclosing instanceof Plan.Shared ? enclosing : new Plan.Shared(enclosing);
        DependentJoin join = new DependentJoin(
                shared,
                enclosing.output().stream().filter(read::contains).distinct().toList());
        List<Column> key = join.newKey();
        return new Sides(
                shared, new Correlation(join.keyed(plan, key), Exprs.conjuncts(ChangedKeys.same(join.outer, key))));
    }

    /**
     * Returns a list of values as a union of projections, which, unlike VALUES, may hold subqueries and outer
     * references.
     */
    static Plan asUnion(Plan.Values values) {
        return Plans.unionAll(
                values.rows().stream()
                        .<Plan>map(row -> new Plan.Project(
                                Plans.ONE_ROW,
                                row.stream()
                                        .map(cell -> Assignment.of("CELL", cell))
                                        .toList()))
                        .toList(),
                values.output());
    }

    private List<Column> newKey() {
        return outer.stream().map(Column::copy).toList();
    }

    private Plan domain(List<Column> key) {
        return Plans.as(Plans.distinct(Plans.select(enclosing, outer)), key);
    }

    private boolean isIndependent(Plan plan) {
        return Collections.disjoint(Plans.outerColumns(plan), outer);
    }

    /** Returns the plan's rows for every value of the key, with the key among the columns. */
    private Plan keyed(Plan plan, List<Column> key) {
        Map<Column, Expr> renames = Exprs.mapping(outer, key);
        if (isIndependent(plan)) {
            return new Plan.Join(Plan.JoinKind.INNER, plan, domain(key), Exprs.TRUE);
        } else if (plan instanceof Plan.Join join) {
            return join(join, key);
        } else if (plan instanceof Plan.Values values) {
            return keyed(asUnion(values), key);
        } else if (plan instanceof Plan.SetOperation set) {
            Plan operands = set.with(
                    operand -> {
                        List<Column> own = newKey();
                        return Plans.select(keyed(operand, own), Lists.concat(operand.output(), own));
                    },
                    expr -> expr);
            return new Plan.SetOperation(set.operator(), operands.inputs(), Lists.concat(set.output(), key));
        } else if (plan instanceof Plan.Recursion) {
            throw TrinoTemplates.refusal("WITH RECURSIVE");
        }
        return carried(plan.with(input -> keyed(input, key), expr -> Exprs.substitute(expr, renames)), key);
    }

    /** Makes an operator whose input has the key process each value of the key separately. */
    private Plan carried(Plan plan, List<Column> key) {
        List<Expr> partition = Exprs.references(key);
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(
                    project.input(),
                    Lists.concat(
                            project.assignments(),
                            key.stream().map(Assignment::keep).toList()));
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate, key);
        } else if (plan instanceof Plan.Window) {
            return plan.with(input -> input, expr -> {
                Expr.Window window = (Expr.Window) expr;
                return window.withPartition(Lists.concat(partition, window.partition()));
            });
        } else if (plan instanceof Plan.Sort sort) {
            Assignment place = Assignment.of("PLACE", new Expr.Window(Operations.rowNumber(), partition, sort.keys()));
            Expr number = place.column().reference();
            long limit = Math.min(sort.limit().orElse(Long.MAX_VALUE), Long.MAX_VALUE - sort.offset());
            return new Plan.Filter(
                    new Plan.Window(sort.input(), List.of(place)),
                    Exprs.and(
                            new Expr.Comparison(Expr.Operator.GREATER, number, Exprs.of(sort.offset())),
                            new Expr.Comparison(Expr.Operator.LESS_OR_EQUAL, number, Exprs.of(sort.offset() + limit))));
        }
        return plan;
    }

    private Plan aggregate(Plan.Aggregate aggregate, List<Column> key) {
        if (aggregate.sets().contains(List.<Column>of())) {
            throw TrinoTemplates.refusal("A grand total of grouping sets in a correlated subquery");
        } else if (!aggregate.keys().isEmpty()) {
            return new Plan.Aggregate(
                    aggregate.input(),
                    Lists.concat(aggregate.keys(), key),
                    aggregate.sets().stream().map(set -> Lists.concat(set, key)).toList(),
                    aggregate.aggregates());
        }
        // A value of the key that has no rows still has its one result.
        List<Column> all = newKey();
        Assignment present = Assignment.of("PRESENT", Exprs.TRUE);
        Plan padded = new Plan.Join(
                Plan.JoinKind.LEFT,
                domain(all),
                Plans.extend(aggregate.input(), List.of(present)),
                ChangedKeys.same(all, key));
        Plan totals = new Plan.Aggregate(padded, all, aggregate.aggregates()).with(input -> input, expr -> {
            Expr.Aggregate function = (Expr.Aggregate) expr;
            Expr filter = Exprs.and(Exprs.isNotNull(present.column().reference()), function.filter());
            return function.withFilter(filter);
        });
        return Plans.as(totals, Lists.concat(key, aggregate.output()));
    }

    private Plan join(Plan.Join join, List<Column> key) {
        Plan.JoinKind kind = join.kind();
        Map<Column, Expr> renames = Exprs.mapping(outer, key);
        Expr condition = Exprs.substitute(join.condition(), renames);
        boolean keepsRight = kind == Plan.JoinKind.RIGHT || kind == Plan.JoinKind.FULL;
        if (join.lateral() || (!keepsRight && isIndependent(join.right()))) {
            Plan right = Exprs.replace(
                    join.right(), expr -> expr instanceof Expr.Reference r ? renames.get(r.column()) : null);
            return new Plan.Join(kind, keyed(join.left(), key), right, condition, join.lateral());
        } else if (!keepsRight) {
            List<Column> other = newKey();
            return new Plan.Join(
                    kind,
                    keyed(join.left(), key),
                    keyed(join.right(), other),
                    Exprs.and(ChangedKeys.same(key, other), condition));
        }
        List<Column> left = newKey();
        List<Column> right = newKey();
        Expr on = Exprs.and(
                ChangedKeys.same(left, right), Exprs.substitute(join.condition(), Exprs.mapping(outer, left)));
        return Plans.extend(
                new Plan.Join(kind, keyed(join.left(), left), keyed(join.right(), right), on),
                IntStream.range(0, key.size())
                        .mapToObj(i -> new Assignment(
                                key.get(i),
                                Functions.call(
                                        "COALESCE",
                                        left.get(i).reference(),
                                        right.get(i).reference())))
                        .toList());
    }
}
