package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.datetime.DatePart;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Binds the OVER clause of a call: its partition keys, its order and its frame. */
final class OverClauses {
    private OverClauses() {}

    static Invocation.Over bind(CallSite site, Node.Over over, ExpressionBinder expressions) {
        List<SortKey> order = over.orderBy().stream()
                .map(expressions::sortKey)
                .map(key -> key.withKey(site.sortable(key.key())))
                .toList();
        return new Invocation.Over(
                over.partitionBy().stream()
                        .map(key -> site.groupable(expressions.bind(key)))
                        .toList(),
                order,
                over.frame().map(frame -> frame(site, frame, order)));
    }

    private static Expr.Frame frame(CallSite site, Node.Frame frame, List<SortKey> order) {
        Node.Bound start = frame.start();
        Node.Bound end = frame.end();
        if (start.direction() > end.direction()
                || (start.direction() > 0 && start.offset().isEmpty())
                || (end.direction() < 0 && end.offset().isEmpty())) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "The window's frame ends before it starts");
        }
        Optional<SqlType> range = frame.rows()
                ? Optional.empty()
                : Optional.of(order.size() == 1 ? order.get(0).key().type() : SqlType.NULL);
        return new Expr.Frame(frame.rows(), bound(site, start, range), bound(site, end, range));
    }

    /** Binds one end of a frame. For a RANGE frame, {@code range} is the type of its one ORDER BY key. */
    private static Expr.Bound bound(CallSite site, Node.Bound bound, Optional<SqlType> range) {
        Node offset = bound.offset().orElse(null);
        if (offset == null) {
            return new Expr.Bound(bound.direction(), Optional.empty(), "");
        } else if (offset instanceof Node.Literal literal && literal.value() instanceof Number number) {
            BigDecimal size = Numbers.exact(number);
            boolean fits =
                    range.map(key -> key.isNumeric()).orElse(literal.type().kind() == SqlType.Kind.INTEGER);
            if (fits && size.signum() >= 0) {
                return new Expr.Bound(bound.direction(), Optional.of(size), "");
            }
        } else if (offset instanceof Node.Interval interval
                && range.filter(SqlType::isTemporal).isPresent()) {
            List<Intervals.Term> terms = Intervals.terms(interval);
            Intervals.Term term = terms.get(0);
            if (terms.size() == 1 && term.count() >= 0 && term.part() != DatePart.NANOSECOND) {
                return new Expr.Bound(
                        bound.direction(),
                        Optional.of(BigDecimal.valueOf(term.count())),
                        term.part().name());
            }
        }
        throw site.error(ErrorCode.INVALID_STATEMENT, "The offset does not suit the window's frame")
                .withRemedy("ROWS takes a whole number. RANGE takes one ORDER BY key, and a number or an interval.");
    }
}
