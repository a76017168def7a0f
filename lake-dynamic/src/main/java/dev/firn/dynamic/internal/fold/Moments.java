package dev.firn.dynamic.internal.fold;

import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.normal.FloatSums;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * A variance, deviation, covariance or correlation, from the count, the means and the sums of products about the means.
 * Those of two sets of rows give those of their union or difference.
 *
 * <p>Each fold rounds, and a difference can cancel most digits. So each variable also keeps its wear: the sum of the
 * magnitudes that have gone into its sum of squares, which bounds the error. A result that is small beside the wear is in
 * doubt. Its last digits depend on the history, so no rule may expect to compute it again exactly.
 */
final class Moments implements Accumulator {
    /** A result must be at least the wear divided by this, which leaves it over ten right digits. */
    private static final String GREATEST_WEAR = "1e5";

    /** Each result from the count, the sum of products, and the sums of squares. */
    private static final Map<String, String> RESULTS = Map.of(
            "VAR_POP", "CASE WHEN #1 > 0 THEN #2 / #1 END",
            "VAR_SAMP", "CASE WHEN #1 > 1 THEN #2 / (#1 - 1) END",
            "STDDEV_POP", "CASE WHEN #1 > 0 THEN sqrt(abs(#2) / #1) END",
            "STDDEV_SAMP", "CASE WHEN #1 > 1 THEN sqrt(abs(#2) / (#1 - 1)) END",
            "COVAR_POP", "CASE WHEN #1 > 0 THEN #2 / #1 END",
            "COVAR_SAMP", "CASE WHEN #1 > 1 THEN #2 / (#1 - 1) END",
            "CORR", "CASE WHEN #3 > 0 AND #4 > 0 THEN greatest(-1e0, least(1e0, #2 / sqrt(#3) / sqrt(#4))) END");

    /** DuckDB's plain mean loses digits with the number of rows. */
    private static final Operation MEAN = Operation.embedded("MEAN", "favg").onTrino("avg{#1}");

    private final Column result;
    private final String formula;
    private final Column count;
    private final List<Variable> variables = new ArrayList<>();
    private final Column products;

    private record Variable(Column mean, Column squares, Column wear) {}

    /** The stored, the added or the removed rows, with their number, which for the last is negative. */
    private record Part(Function<Column, Expr> side, Expr weight) {
        Expr of(Column column) {
            return FoldStep.orZero(side.apply(column));
        }
    }

    private Moments(Column result, Expr.Aggregate function, String formula, Accumulators state) {
        List<Expr> values = function.arguments();
        Expr complete = values.size() == 1
                ? function.filter()
                : Exprs.and(function.filter(), Exprs.isNotNull(values.get(0)), Exprs.isNotNull(values.get(1)));
        this.result = result;
        this.formula = formula;
        this.count = state.keep("VALUES", aggregate("COUNT", values.get(0)).withFilter(complete));
        for (Expr value : values) {
            Expr.Aggregate squares = aggregate("REGR_SXY", value, value).withFilter(complete);
            variables.add(new Variable(
                    state.keep("MEAN", new Expr.Aggregate(MEAN, List.of(value), SqlType.DOUBLE).withFilter(complete)),
                    state.keep("SQUARES", squares),
                    state.keep("WEAR", squares)));
        }
        this.products = values.size() == 1
                ? variables.get(0).squares()
                : state.keep(
                        "PRODUCTS",
                        aggregate("REGR_SXY", values.get(0), values.get(1)).withFilter(complete));
    }

    static Optional<Accumulator> of(Column result, Expr.Aggregate function, Accumulators state) {
        return Optional.ofNullable(RESULTS.get(function.operation().name()))
                .map(formula -> new Moments(result, function, formula, state));
    }

    private static Expr.Aggregate aggregate(String name, Expr... arguments) {
        return (Expr.Aggregate) Functions.call(name, arguments);
    }

    private static Expr number(String template, Expr... arguments) {
        return FloatSums.sql(SqlType.DOUBLE, template, arguments);
    }

    private static Expr sum(List<Part> parts, Function<Part, Expr> term) {
        return number("#1 + #2 + #3", parts.stream().map(term).toArray(Expr[]::new));
    }

    @Override
    public void fold(FoldStep step) {
        Expr rows = Functions.cast(step.count(count), SqlType.DOUBLE);
        List<Part> parts = List.of(
                new Part(step::old, weight(step.old(count))),
                new Part(step::added, weight(step.added(count))),
                new Part(step::removed, number("- #1", weight(step.removed(count)))));
        Map<Column, Expr> fresh = new LinkedHashMap<>();
        List<Function<Part, Expr>> offsets = new ArrayList<>();
        for (Variable each : variables) {
            // Offsets from a mean that is known are small, and keep their digits.
            Expr origin = number("coalesce(#*, 0e0)", step.old(each.mean()), step.added(each.mean()));
            Expr shift = sum(parts, part -> number("#1 * (#2 - #3)", part.weight(), part.of(each.mean()), origin));
            Expr mean = step.once(number("CASE WHEN #3 > 0 THEN #1 + #2 / #3 END", origin, shift, rows));
            Function<Part, Expr> offset = part -> number("#1 - #2", part.of(each.mean()), mean);
            Expr handled = sum(
                    parts,
                    part -> number(
                            "#1 + abs(#2 * #3) * (abs(#3) + abs(#4))",
                            part.of(each.squares()),
                            part.weight(),
                            offset.apply(part),
                            mean));
            fresh.put(each.mean(), mean);
            fresh.put(each.squares(), step.once(products(parts, each.squares(), offset, offset)));
            fresh.put(each.wear(), step.once(number("#1 + #2", parts.get(0).of(each.wear()), handled)));
            offsets.add(offset);
        }
        fresh.computeIfAbsent(products, column -> step.once(products(parts, column, offsets.get(0), offsets.get(1))));
        settle(step, rows, fresh);
    }

    private static Expr weight(Expr count) {
        return Functions.cast(FoldStep.orZero(count), SqlType.DOUBLE);
    }

    private static Expr products(List<Part> parts, Column column, Function<Part, Expr> x, Function<Part, Expr> y) {
        return sum(
                parts,
                part -> number(
                        "sign(#1) * #2 + #1 * #3 * #4", part.weight(), part.of(column), x.apply(part), y.apply(part)));
    }

    /** Sets the new state, unless what came equals what went, and doubts what is worn out or not finite. */
    private void settle(FoldStep step, Expr rows, Map<Column, Expr> fresh) {
        Function<Column, Expr> now = column -> Objects.requireNonNull(fresh.get(column));
        List<Expr> equal =
                new ArrayList<>(List.of(Exprs.equal(weight(step.added(count)), weight(step.removed(count)))));
        fresh.keySet().forEach(column -> equal.add(Exprs.notDistinct(step.added(column), step.removed(column))));
        Expr same = step.once(Exprs.and(equal));
        Variable x = variables.get(0);
        Variable y = variables.get(variables.size() - 1);
        List<Expr> accurate = new ArrayList<>();
        variables.forEach(each -> accurate.add(outweighs(now.apply(each.squares()), now.apply(each.wear()))));
        accurate.add(outweighs(
                number("abs(#1)", now.apply(products)),
                number("sqrt(abs(#1)) * sqrt(abs(#2))", now.apply(x.wear()), now.apply(y.wear()))));
        step.doubt(Exprs.and(new Expr.Not(same), new Expr.Not(Exprs.and(accurate))));
        fresh.put(result, number(formula, rows, now.apply(products), now.apply(x.squares()), now.apply(y.squares())));
        fresh.forEach((column, value) -> step.setUnlessReplaced(column, Exprs.when(same, step.old(column), value)));
    }

    private static Expr outweighs(Expr value, Expr wear) {
        return FloatSums.sql(SqlType.BOOLEAN, "#2 < 1e300 AND #1 * " + GREATEST_WEAR + " >= #2", value, wear);
    }
}
