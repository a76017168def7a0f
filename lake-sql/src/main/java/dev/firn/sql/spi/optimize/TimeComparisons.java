package dev.firn.sql.spi.optimize;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.value.Times;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites a comparison of a cast date or timestamp with a constant, such as {@code at::DATE = '2024-01-01'}, as a
 * comparison of the value itself, so that files can be pruned by its bounds. The result is the same for every row.
 */
public final class TimeComparisons {
    private static final Set<Kind> KINDS = EnumSet.of(Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_LTZ);

    private TimeComparisons() {}

    /** Returns such a comparison restated, and any other expression as it is. */
    public static Expr withoutCast(Expr expr) {
        if (!(expr instanceof Expr.Comparison comparison)) {
            return expr;
        } else if (comparison.right() instanceof Expr.Constant constant) {
            return restate(comparison.left(), comparison.operator(), constant).orElse(expr);
        }
        return comparison.left() instanceof Expr.Constant constant
                ? restate(comparison.right(), comparison.operator().flipped(), constant)
                        .orElse(expr)
                : expr;
    }

    private static Optional<Expr> restate(Expr converted, Expr.Operator operator, Expr.Constant constant) {
        if (!(converted instanceof Expr.Call cast
                && cast.operation().equals(Casts.CAST)
                && constant.value() instanceof Temporal time)) {
            return Optional.empty();
        }
        Expr value = cast.arguments().get(0);
        boolean toDate = cast.type().kind() == Kind.DATE;
        ZoneId zone = cast.arguments().get(cast.arguments().size() - 1) instanceof Expr.Constant last
                        && last.value() instanceof String id
                ? ZoneId.of(id)
                : ZoneOffset.UTC;
        // Where the clock jumps, the conversion does not keep the order.
        if (!KINDS.containsAll(List.of(value.type().kind(), cast.type().kind()))
                || !(zone instanceof ZoneOffset offset)
                || (!toDate
                        && value.type().isTimestamp()
                        && cast.type().precision() < value.type().precision())) {
            return Optional.empty();
        }
        LocalDateTime wall = Times.wall(Times.shown(time, cast.type(), zone));
        Expr reaches = notBefore(value, wall, offset);
        Expr passes = notBefore(value, wall.plus(1, toDate ? ChronoUnit.DAYS : ChronoUnit.MICROS), offset);
        return switch (operator) {
            case GREATER_OR_EQUAL -> Optional.of(reaches);
            case GREATER -> Optional.of(passes);
            case LESS -> Optional.of(new Expr.Not(reaches));
            case LESS_OR_EQUAL -> Optional.of(new Expr.Not(passes));
            case EQUAL -> Optional.of(Exprs.and(reaches, new Expr.Not(passes)));
            case NOT_EQUAL, NOT_DISTINCT -> Optional.empty();
        };
    }

    private static Expr notBefore(Expr value, LocalDateTime wall, ZoneOffset offset) {
        Expr.Constant first = switch (value.type().kind()) {
            case DATE -> new Expr.Constant(wall.minusNanos(1).toLocalDate().plusDays(1), SqlType.DATE);
            case TIMESTAMP_NTZ -> new Expr.Constant(wall, SqlType.TIMESTAMP_NTZ);
            default ->
                new Expr.Constant(wall.atOffset(offset).withOffsetSameInstant(ZoneOffset.UTC), SqlType.TIMESTAMP_LTZ);
        };
        return withoutCast(new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, value, first));
    }
}
