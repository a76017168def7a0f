package dev.firn.engine.internal.render;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.ExprVisitor;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Renders the expressions of one statement. This class writes conditions, CASE, subqueries and the clauses of a window.
 * A dialect extends it with constants, calls and lambdas. Each rendering can stand as an operand without more parentheses.
 */
public abstract class ExprRenderer implements ExprVisitor<String> {
    private final PlanRenderer plans;
    private final Map<Column, String> bound = new HashMap<>();
    private int variables;

    protected ExprRenderer(PlanRenderer plans) {
        this.plans = plans;
    }

    /** Returns the dialect's name for the type that holds a value while a plan runs. */
    protected abstract String typeName(SqlType type);

    /** Renders the offset of a window frame that is an interval. */
    protected abstract String interval(String count, String unit);

    public static String name(Column column) {
        return "c" + column.id();
    }

    public static String direction(boolean descending, boolean nullsFirst) {
        return (descending ? " DESC" : " ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    public final String render(Expr expr) {
        return expr.accept(this);
    }

    public final String list(List<Expr> exprs, String separator) {
        return String.join(separator, renderAll(exprs));
    }

    public final List<String> renderAll(List<Expr> exprs) {
        List<String> rendered = new ArrayList<>();
        for (Expr expr : exprs) {
            rendered.add(render(expr));
        }
        return rendered;
    }

    /** Returns an ORDER BY clause, or nothing if there are no keys. */
    public String orderBy(List<SortKey> keys) {
        return keys.isEmpty() ? "" : keys.stream().map(this::key).collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** Renders a condition that a keyword introduces, and that is therefore no operand. */
    protected String condition(Expr condition) {
        return render(condition);
    }

    protected String key(SortKey key) {
        return render(key.key()) + direction(key.descending(), key.nullsFirst());
    }

    /** Makes later references to a column render as this SQL. */
    protected final void bind(Column column, String sql) {
        bound.put(column, sql);
    }

    /** Returns a name for a lambda's parameter that the statement has not used. */
    protected final String newVariable() {
        return "v" + ++variables;
    }

    @Override
    public String visitReference(Expr.Reference reference) {
        return bound.getOrDefault(reference.column(), name(reference.column()));
    }

    @Override
    public String visitComparison(Expr.Comparison comparison) {
        return "(" + render(comparison.left()) + " " + comparison.operator().symbol() + " " + render(comparison.right())
                + ")";
    }

    @Override
    public String visitAnd(Expr.And and) {
        return "(" + list(and.terms(), " AND ") + ")";
    }

    @Override
    public String visitOr(Expr.Or or) {
        return "(" + list(or.terms(), " OR ") + ")";
    }

    @Override
    public String visitNot(Expr.Not not) {
        return "(NOT " + render(not.operand()) + ")";
    }

    @Override
    public String visitIsNull(Expr.IsNull test) {
        return "(" + render(test.operand()) + " IS NULL)";
    }

    @Override
    public String visitIn(Expr.In in) {
        return "(" + render(in.operand()) + " IN (" + list(in.candidates(), ", ") + "))";
    }

    @Override
    public String visitCase(Expr.Case choice) {
        StringBuilder sql = new StringBuilder("(CASE");
        for (int i = 0; i < choice.conditions().size(); i++) {
            sql.append(" WHEN ").append(condition(choice.conditions().get(i)));
            sql.append(" THEN ").append(render(choice.results().get(i)));
        }
        return sql.append(" ELSE ")
                .append(render(choice.otherwise()))
                .append(" END)")
                .toString();
    }

    @Override
    public String visitSubquery(Expr.Subquery subquery) {
        String query = "(" + plans.byPosition(subquery.plan()) + ")";
        return switch (subquery.quantifier()) {
            case SCALAR -> query;
            case EXISTS -> "(EXISTS " + query + ")";
            case ANY -> {
                String operator = subquery.operator() == Expr.Operator.EQUAL
                        ? "IN"
                        : subquery.operator().symbol() + " ANY";
                yield "((" + list(subquery.compared(), ", ") + ") " + operator + " " + query + ")";
            }
        };
    }

    protected static String parameters(Expr.Lambda lambda) {
        return lambda.parameters().stream().map(ExprRenderer::name).collect(Collectors.joining(", "));
    }

    protected final String cast(String sql, SqlType type) {
        return "CAST(" + sql + " AS " + typeName(type) + ")";
    }

    /** Returns what stands for a hole in a function's template: {@code #T}, {@code #*}, or {@code #1} and so on. */
    protected final String hole(String hole, List<String> arguments, SqlType type) {
        return switch (hole) {
            case "#T" -> typeName(type);
            case "#*" -> String.join(", ", arguments);
            default -> arguments.get(Integer.parseInt(hole.substring(1)) - 1);
        };
    }

    /** Returns an aggregate's FILTER clause, or nothing. */
    protected final String filter(Expr.Aggregate function) {
        return function.filter().equals(Exprs.TRUE) ? "" : " FILTER (WHERE " + condition(function.filter()) + ")";
    }

    /** Returns an OVER clause, given its ORDER BY clause as SQL. */
    protected final String overClause(List<Expr> partition, String orderBy, Optional<Expr.Frame> frame) {
        String between = frame.map(f ->
                        (f.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(f.start()) + " AND " + bound(f.end()))
                .orElse("");
        return " OVER (" + (partition.isEmpty() ? "" : "PARTITION BY " + list(partition, ", ")) + orderBy + between
                + ")";
    }

    private String bound(Expr.Bound bound) {
        if (bound.direction() == 0) {
            return "CURRENT ROW";
        }
        String size = bound.offset()
                .map(BigDecimal::toPlainString)
                .map(count -> bound.unit().isEmpty() ? count : interval(count, bound.unit()))
                .orElse("UNBOUNDED");
        return size + (bound.direction() < 0 ? " PRECEDING" : " FOLLOWING");
    }
}
