package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a plan's result repeatable. A rule that computes old rows again must get exactly the rows that it got then, but
 * ties may be broken either way, and a floating-point sum depends on the order of its terms. Any order is a right
 * answer, so this fixes one.
 */
public final class TieBreaking {
    private static final Set<String> ORDERLESS = Set.of(
            "COUNT", "MIN", "MAX", "BIT_AND", "BIT_OR", "BIT_XOR", "QUANTILE_CONT", "QUANTILE_DISC", "REGR_COUNT");
    private static final Set<String> RANKS = Set.of("RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST");
    private static final Set<String> POSITIONS = Set.of("ROW_NUMBER", "NTILE", "LAG", "LEAD");
    private static final Set<String> PICKS = Set.of("FIRST_VALUE", "LAST_VALUE", "NTH_VALUE");

    private TieBreaking() {}

    /** Orders every operator but the one, if any, whose rows are found in the table and never computed again. */
    public static Plan broken(Plan plan, Optional<Plan> stored) {
        return Plans.transform(plan, each -> {
            if (stored.filter(kept -> isSame(kept, each)).isPresent()) {
                return each;
            } else if (each instanceof Plan.Aggregate) {
                return each.with(input -> input, function -> ordered((Expr.Aggregate) function));
            } else if (each instanceof Plan.Sort sort && (sort.limit().isPresent() || sort.offset() > 0)) {
                List<SortKey> total = thenBy(sort.keys(), Exprs.references(sort.output()));
                return new Plan.Sort(sort.input(), total, sort.limit(), sort.offset());
            }
            return each instanceof Plan.Window window ? ordered(window) : each;
        });
    }

    private static boolean isSame(Plan original, Plan rebuilt) {
        return original.getClass() == rebuilt.getClass()
                && original.output().equals(rebuilt.output())
                && original.exprs().equals(rebuilt.exprs());
    }

    /** Tells whether a window function can be made repeatable at a bearable cost, which rules out sorting each frame. */
    public static boolean canBreak(Expr.Window window) {
        String name = window.function().operation().name();
        return RANKS.contains(name)
                || POSITIONS.contains(name)
                || isOrderless(window.function())
                || (PICKS.contains(name) ? countsRows(window) : isWhole(window));
    }

    private static boolean isOrderless(Expr.Aggregate function) {
        return ORDERLESS.contains(function.operation().name())
                || (function.operation().equals(Operations.SUM)
                        && function.type().isExact());
    }

    private static boolean countsRows(Expr.Window window) {
        return window.frame().filter(Expr.Frame::rows).isPresent();
    }

    private static boolean isWhole(Expr.Window window) {
        return window.frame()
                .map(frame -> frame.start().equals(Expr.Frame.WHOLE.start())
                        && frame.end().equals(Expr.Frame.WHOLE.end()))
                .orElse(window.order().isEmpty());
    }

    private static boolean seesTies(Expr.Window window) {
        String name = window.function().operation().name();
        return POSITIONS.contains(name)
                || PICKS.contains(name)
                || (!RANKS.contains(name) && countsRows(window) && !isWhole(window));
    }

    private static Expr.Aggregate ordered(Expr.Aggregate function) {
        if (isOrderless(function)) {
            return function;
        }
        return new Expr.Aggregate(
                function.operation(),
                function.arguments(),
                function.distinct(),
                thenBy(function.order(), function.arguments()),
                function.filter(),
                function.type());
    }

    /**
     * Orders the functions of a window. If two of them have different orders, equal rows are numbered so that both
     * agree.
     */
    private static Plan ordered(Plan.Window window) {
        long orders = window.exprs().stream()
                .map(Expr.Window.class::cast)
                .filter(TieBreaking::seesTies)
                .map(each -> List.of(each.partition(), each.order()))
                .distinct()
                .count();
        Plan input = orders > 1 ? numbered(window.input(), window.input().output()) : window.input();
        List<Expr> columns =
                input.output().stream().<Expr>map(Column::reference).toList();
        return Plans.select(
                window.with(unused -> input, each -> ordered((Expr.Window) each, columns)), window.output());
    }

    private static Expr ordered(Expr.Window window, List<Expr> columns) {
        boolean asItIs =
                seesTies(window) || RANKS.contains(window.function().operation().name());
        return new Expr.Window(
                asItIs ? window.function() : ordered(window.function()),
                window.ignoreNulls(),
                window.partition(),
                seesTies(window) ? thenBy(window.order(), columns) : window.order(),
                window.frame());
    }

    private static List<SortKey> thenBy(List<SortKey> order, List<Expr> values) {
        Stream<SortKey> more = values.stream()
                .filter(value -> !(value instanceof Expr.Constant))
                .filter(value -> order.stream().noneMatch(key -> key.key().equals(value)))
                .map(SortKey::ascending);
        return Stream.concat(order.stream(), more).toList();
    }

    /** Appends a column that numbers, from 1, the rows that are equal in the given ones. */
    public static Plan numbered(Plan rows, List<Column> columns) {
        Expr copy = new Expr.Window(
                Operations.rowNumber(),
                false,
                columns.stream().<Expr>map(Column::reference).toList(),
                List.of(),
                Optional.empty());
        return new Plan.Window(rows, List.of(Assignment.of("COPY", copy)));
    }
}
