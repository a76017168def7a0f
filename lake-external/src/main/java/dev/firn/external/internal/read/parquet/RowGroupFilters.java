package dev.firn.external.internal.read.parquet;

import dev.firn.api.SqlType;
import dev.firn.external.internal.read.batch.MemberRead;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;

/**
 * Restates conditions on converted columns as bounds on the stored ones. DuckDB skips a row group by its statistics
 * only for a condition on the column as it is stored.
 */
public final class RowGroupFilters {
    private static final int MAX_CHOICES = 100;

    private RowGroupFilters() {}

    /** Returns a condition without casts that holds for every row that meets the given one. */
    public static Expr of(Expr condition, Set<Column> stored) {
        return Exprs.and(Exprs.conjuncts(condition).stream()
                .map(term -> term(term, stored))
                .filter(term -> !term.equals(Exprs.TRUE))
                .toList());
    }

    private static Expr term(Expr term, Set<Column> stored) {
        if (term instanceof Expr.Comparison comparison) {
            return comparison.right() instanceof Expr.Constant
                    ? bound(comparison.left(), comparison.operator(), comparison.right(), stored)
                    : bound(comparison.right(), comparison.operator().flipped(), comparison.left(), stored);
        }
        List<Expr> choices = term instanceof Expr.In in
                ? in.candidates().stream()
                        .map(value -> bound(in.operand(), Expr.Operator.EQUAL, value, stored))
                        .toList()
                : term instanceof Expr.Or or
                        ? or.terms().stream().map(each -> of(each, stored)).toList()
                        : List.of(Exprs.TRUE);
        return choices.size() > MAX_CHOICES || choices.contains(Exprs.TRUE) ? Exprs.TRUE : Exprs.or(choices);
    }

    private static Expr bound(Expr converted, Expr.Operator operator, Expr other, Set<Column> stored) {
        Expr column = converted;
        boolean rounds = false;
        while (MemberRead.isCast(column) && keepsOrder(column.operands().get(0).type(), column.type())) {
            rounds |= column.type().scale() < column.operands().get(0).type().scale();
            column = column.operands().get(0);
        }
        boolean plain = stored.stream().map(Column::reference).anyMatch(column::equals);
        if (!plain
                || column.equals(converted)
                || !(other instanceof Expr.Constant constant)
                || constant.value() == null) {
            return Exprs.TRUE;
        }
        if (!column.type().isExact()) {
            return new Expr.Comparison(operator, column, new Expr.Constant(constant.value(), column.type()));
        }
        // Rounding, however often, moves a number by less than one.
        return range(
                column,
                operator,
                new BigDecimal(constant.value().toString()),
                rounds ? BigDecimal.ONE : BigDecimal.ZERO);
    }

    private static boolean keepsOrder(SqlType from, SqlType to) {
        return (from.isExact() && to.isExact())
                || (from.kind() == SqlType.Kind.VARCHAR && to.kind() == SqlType.Kind.VARCHAR);
    }

    private static Expr range(Expr column, Expr.Operator operator, BigDecimal value, BigDecimal slack) {
        Expr least = limit(
                column,
                Expr.Operator.GREATER_OR_EQUAL,
                value.subtract(slack).setScale(column.type().scale(), RoundingMode.CEILING));
        Expr most = limit(
                column,
                Expr.Operator.LESS_OR_EQUAL,
                value.add(slack).setScale(column.type().scale(), RoundingMode.FLOOR));
        return switch (operator) {
            case EQUAL, NOT_DISTINCT -> Exprs.and(least, most);
            case LESS, LESS_OR_EQUAL -> most;
            case GREATER, GREATER_OR_EQUAL -> least;
            case NOT_EQUAL -> Exprs.TRUE;
        };
    }

    private static Expr limit(Expr column, Expr.Operator operator, BigDecimal value) {
        SqlType type = column.type();
        if (type.kind() == SqlType.Kind.DECIMAL) {
            return value.precision() > type.precision()
                    ? Exprs.TRUE
                    : new Expr.Comparison(operator, column, new Expr.Constant(value, type));
        }
        return value.precision() >= type.precision()
                ? Exprs.TRUE
                : new Expr.Comparison(operator, column, new Expr.Constant(value.longValueExact(), type));
    }
}
