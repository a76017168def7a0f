package dev.firn.dynamic.internal.normal;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns grouping sets into one plain GROUP BY, so that they can be folded like any other. Each row is repeated for each
 * set, with NULL for the keys that the set leaves out, and the set's number is one more key. A set without keys has a
 * group even when there are no rows, so it gets a row of its own that no aggregate counts.
 */
final class GroupingSets {
    private final Plan.Aggregate aggregate;
    private final Column number = Column.of("SET", SqlType.BIGINT);
    private final Map<Expr, Assignment> operands = new LinkedHashMap<>();

    private GroupingSets(Plan.Aggregate aggregate) {
        this.aggregate = aggregate;
    }

    static Plan expand(Plan.Aggregate aggregate) {
        return new GroupingSets(aggregate).expanded(UnaryOperator.identity());
    }

    /**
     * Expands one operator, if it has grouping sets. With MIN or MAX, it rolls up the groups of all keys, so that an
     * extreme that goes is sought among those and not in the source. So it does over files that may be lost, whose
     * partitions those groups can tell apart. Other aggregates fold best as one GROUP BY.
     */
    static Plan rolledUp(Plan plan) {
        if (!(plan instanceof Plan.Aggregate aggregate) || aggregate.sets().isEmpty()) {
            return plan;
        }
        boolean extremes = plan.exprs().stream().anyMatch(each -> PartialAggregates.isExtreme((Expr.Aggregate) each));
        return new GroupingSets(aggregate)
                .expanded(extremes || mayLoseFiles(plan) ? RepeatedGroups::of : UnaryOperator.identity());
    }

    private static boolean mayLoseFiles(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        return operators.stream()
                .anyMatch(each -> each instanceof Plan.Scan scan
                        && scan.relation() instanceof VersionedSource source
                        && source.mayLoseFiles());
    }

    private Plan expanded(UnaryOperator<Plan> computation) {
        List<Assignment> functions = new ArrayList<>();
        List<Assignment> markers = new ArrayList<>();
        for (Assignment each : aggregate.aggregates()) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            if (function.operation().equals(Operations.GROUPING)) {
                markers.add(new Assignment(each.column(), grouping(function)));
            } else {
                functions.add(new Assignment(each.column(), overOperands(function)));
            }
        }
        List<Column> keys =
                Stream.concat(Stream.of(number), aggregate.keys().stream()).toList();
        Plan groups = computation.apply(new Plan.Aggregate(rows(keys), keys, functions));
        return Plans.select(Plans.extend(groups, markers), aggregate.output());
    }

    /** Operands are computed first, while every key still has its value. The filter is NULL for an uncounted row. */
    private Expr overOperands(Expr.Aggregate function) {
        Expr.Aggregate over = function.withOperands(each -> each instanceof Expr.Constant ? each : operand(each));
        return new Expr.Aggregate(
                over.operation(),
                over.arguments(),
                over.distinct(),
                over.order(),
                operand(function.filter()),
                over.type());
    }

    private Expr operand(Expr value) {
        if (DistinctAggregates.isRow(value)) {
            return value.withOperands(this::operand);
        }
        return operands.computeIfAbsent(value, each -> Assignment.of("OPERAND", each))
                .column()
                .reference();
    }

    private Plan rows(List<Column> keys) {
        List<Assignment> repeated = new ArrayList<>(List.of(Assignment.keep(number)));
        for (Column key : aggregate.keys()) {
            Expr kept = new Expr.In(number.reference(), numbers(set -> set.contains(key)));
            repeated.add(Assignment.of(key.name(), Exprs.when(kept, key.reference(), Exprs.nullOf(key.type()))));
        }
        repeated.addAll(operands.values());
        List<Column> output = Stream.concat(
                        keys.stream(), operands.values().stream().map(Assignment::column))
                .toList();
        Plan sets = new Plan.Values(
                List.of(number), numbers(set -> true).stream().map(List::of).toList());
        Plan counted =
                new Plan.Project(new Plan.Join(Plan.JoinKind.INNER, aggregate.input(), sets, Exprs.TRUE), repeated);

        List<Expr> nulls = output.stream()
                .skip(1)
                .<Expr>map(column -> Exprs.nullOf(column.type()))
                .toList();
        List<List<Expr>> uncounted = numbers(List::isEmpty).stream()
                .map(set -> Stream.concat(Stream.of(set), nulls.stream()).toList())
                .toList();
        return Plans.unionAll(List.of(counted, new Plan.Values(output, uncounted)), output);
    }

    private List<Expr> numbers(Predicate<List<Column>> wanted) {
        return IntStream.range(0, aggregate.sets().size())
                .filter(i -> wanted.test(aggregate.sets().get(i)))
                .<Expr>mapToObj(Exprs::of)
                .toList();
    }

    private Expr grouping(Expr.Aggregate function) {
        List<Expr> bits = new ArrayList<>();
        for (List<Column> set : aggregate.sets()) {
            long value = 0;
            for (Expr key : function.arguments()) {
                value = 2 * value + (set.contains(((Expr.Reference) key).column()) ? 0 : 1);
            }
            bits.add(new Expr.Constant(value, function.type()));
        }
        List<Expr> isSet = numbers(set -> true).stream()
                .map(each -> Exprs.equal(number.reference(), each))
                .toList();
        return new Expr.Case(isSet, bits, Exprs.nullOf(function.type()), function.type());
    }
}
