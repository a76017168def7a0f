package dev.firn.dynamic.internal.normal;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.optimize.Correlation;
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
import java.util.Set;

/**
 * Turns COUNT and SUM of DISTINCT values into two GROUP BYs, which can both be folded: the first has the values among its
 * keys. Each different argument gets a first step of its own, and the other aggregates go along with one of those.
 */
final class DistinctAggregates {
    private final Plan.Aggregate aggregate;
    private final PartialAggregates steps = new PartialAggregates();

    /** For each different argument, the keys that hold it. */
    private final Map<List<Expr>, List<Assignment>> arguments = new LinkedHashMap<>();

    private DistinctAggregates(Plan.Aggregate aggregate) {
        this.aggregate = aggregate;
    }

    /** Rewrites one operator, if it is an aggregation without grouping sets that then can be folded. */
    static Plan split(Plan plan) {
        // A JSON key is shown by an aggregate of its spellings, which must stay beside it to identify a stored row.
        if (!(plan instanceof Plan.Aggregate aggregate)
                || aggregate.keys().stream().anyMatch(key -> key.type().isJson())) {
            return plan;
        }
        List<Expr.Aggregate> others = aggregate.exprs().stream()
                .map(Expr.Aggregate.class::cast)
                .filter(function -> !PartialAggregates.canMerge(function))
                .toList();
        return !others.isEmpty() && others.stream().allMatch(DistinctAggregates::canSplit) && Correlation.isFree(plan)
                ? new DistinctAggregates(aggregate).split()
                : plan;
    }

    private static boolean canSplit(Expr.Aggregate function) {
        return function.distinct()
                && PartialAggregates.adds(function)
                && values(function).stream().noneMatch(value -> value.type().isStructured());
    }

    /** Tells whether an argument stands for the several of a COUNT, whose filter then leaves out those with a NULL. */
    static boolean isRow(Expr argument) {
        return argument instanceof Expr.Call call && call.operation().embedded().equals("row(#*)");
    }

    /** Returns what a function counts or sums, with NULL for the rows that it leaves out. */
    private static List<Expr> values(Expr.Aggregate function) {
        Expr argument = function.arguments().get(0);
        return (isRow(argument) ? argument.operands() : List.of(argument))
                .stream()
                        .map(value -> Exprs.when(function.filter(), value, Exprs.nullOf(value.type())))
                        .toList();
    }

    private Plan split() {
        for (Assignment each : aggregate.aggregates()) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            if (PartialAggregates.canMerge(function)) {
                steps.add(each);
            } else {
                List<Assignment> keys = arguments.computeIfAbsent(
                        values(function),
                        values -> values.stream()
                                .map(value -> Assignment.of("VALUE", value))
                                .toList());
                List<Expr> value = List.of(keys.get(0).column().reference());
                steps.addWhole(new Assignment(
                        each.column(), new Expr.Aggregate(function.operation(), value, function.type())));
            }
        }
        return steps.results(new Plan.Aggregate(firstSteps(), aggregate.keys(), steps.merged()), aggregate.output());
    }

    private Plan firstSteps() {
        Plan input = arguments.size() == 1 ? aggregate.input() : new Plan.Shared(readColumns());
        List<Plan> groups = new ArrayList<>();
        for (List<Assignment> values : arguments.values()) {
            List<Column> keys = Lists.concat(
                    aggregate.keys(), values.stream().map(Assignment::column).toList());
            groups.add(new Plan.Aggregate(
                    Plans.extend(input, values), keys, groups.isEmpty() ? steps.partials() : List.of()));
        }
        List<Column> output = groups.stream()
                .flatMap(each -> each.output().stream())
                .distinct()
                .toList();
        return Plans.unionAll(groups.stream().map(each -> padded(each, output)).toList(), output);
    }

    private Plan readColumns() {
        Set<Column> read = Exprs.columns(new Expr.And(aggregate.exprs()));
        read.addAll(aggregate.keys());
        return Plans.select(
                aggregate.input(),
                aggregate.input().output().stream().filter(read::contains).toList());
    }

    private static Plan padded(Plan rows, List<Column> output) {
        List<Assignment> nulls = output.stream()
                .filter(column -> !rows.output().contains(column))
                .map(column -> new Assignment(column, Exprs.nullOf(column.type())))
                .toList();
        return Plans.select(Plans.extend(rows, nulls), output);
    }
}
