package dev.firn.dynamic.internal.rows;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compares rows while allowing for rounding. A floating-point sum depends on the order of its terms, so the same query
 * may end in other digits when it runs again.
 */
public final class FloatRounding {
    /**
     * The relative difference that counts as rounding. The usual error of a sum of a billion terms is well below it.
     */
    private static final Expr TOLERANCE = new Expr.Constant(1e-10, SqlType.DOUBLE);

    private FloatRounding() {}

    /** Tells whether a table may hold other digits than a new run would give. Without groups, its rules fix the order. */
    public static boolean affects(BoundQuery query) {
        return (query.groups().isPresent() || !query.isIncremental())
                && query.plan().output().stream().anyMatch(FloatRounding::isFloat);
    }

    /**
     * Pairs rows, one to one, that differ by rounding at most. It gives each stored row that has a match, followed by the
     * columns that only the fresh rows have.
     */
    static Plan matches(Plan fresh, Plan stored) {
        int width = stored.output().size();
        Plan left = numbered(fresh, width);
        Plan right = numbered(stored, width);
        List<Column> compared = Lists.append(
                left.output().subList(0, width),
                left.output().get(fresh.output().size()));
        List<Column> exact = new ArrayList<>();
        List<Column> storedExact = new ArrayList<>();
        List<Expr> close = new ArrayList<>();
        for (int i = 0; i < compared.size(); i++) {
            Column column = compared.get(i);
            if (isFloat(column)) {
                close.add(isClose(column.reference(), right.output().get(i).reference()));
            } else {
                exact.add(column);
                storedExact.add(right.output().get(i));
            }
        }
        Plan pairs = Plans.filter(
                new Plan.Join(Plan.JoinKind.INNER, left, right, ChangedKeys.same(exact, storedExact)),
                Exprs.and(close));
        return Plans.select(
                pairs,
                Lists.concat(
                        stored.output(),
                        fresh.output().subList(width, fresh.output().size())));
    }

    /** Appends a number that pairs the rows which are alike in all else, as far as their first columns show. */
    private static Plan numbered(Plan rows, int width) {
        List<Expr> exact = new ArrayList<>();
        List<SortKey> floats = new ArrayList<>();
        for (Column column : rows.output().subList(0, width)) {
            if (isFloat(column)) {
                floats.add(SortKey.ascending(column.reference()));
            } else {
                exact.add(column.reference());
            }
        }
        Expr place = new Expr.Window(Operations.rowNumber(), false, exact, floats, Optional.empty());
        return new Plan.Window(rows, List.of(Assignment.of("PLACE", place)));
    }

    /** The bound is strict, so nothing is close to an infinity or to NaN. */
    private static Expr isClose(Expr fresh, Expr stored) {
        Expr difference = Functions.call("ABS", Functions.call("-", fresh, stored));
        Expr bound = Functions.call("*", Functions.call("ABS", fresh), TOLERANCE);
        return Exprs.or(Exprs.notDistinct(fresh, stored), new Expr.Comparison(Expr.Operator.LESS, difference, bound));
    }

    private static boolean isFloat(Column column) {
        return column.type().kind() == SqlType.Kind.DOUBLE;
    }
}
