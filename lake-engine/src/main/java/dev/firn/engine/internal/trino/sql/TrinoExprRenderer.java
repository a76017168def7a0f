package dev.firn.engine.internal.trino.sql;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.internal.render.PlanRenderer;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Trino's dialect for expressions. A function is its translation, and is refused if it has none. */
final class TrinoExprRenderer extends ExprRenderer {
    /** Up to this length, repeating a value's SQL is cheaper than binding it; the limit keeps nesting linear. */
    private static final int LONGEST_REPEATED = 300;

    /** A string literal, which holds no hole; a hole; or a brace of an aggregate's call. */
    private static final Pattern HOLE = Pattern.compile("'[^']*+'|#(\\d+|\\*|T)|[{}]");

    private static final Set<String> WITHOUT_FRAME =
            Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD");

    TrinoExprRenderer(PlanRenderer plans) {
        super(plans);
    }

    @Override
    protected String typeName(SqlType type) {
        return TrinoTemplates.type(type);
    }

    @Override
    public String visitConstant(Expr.Constant constant) {
        return TrinoLiterals.literal(constant.value(), constant.type());
    }

    @Override
    public String visitLambda(Expr.Lambda lambda) {
        return "(" + parameters(lambda) + ") -> " + render(lambda.body());
    }

    /** Left to itself, Trino would sort -0.0 before 0.0, and put NaN at whichever end NULL is not. */
    @Override
    protected String key(SortKey key) {
        if (!TrinoFloats.is(key.key())) {
            return super.key(key);
        }
        String value = render(key.key());
        String direction = direction(key.descending(), key.nullsFirst());
        return "is_nan(" + value + ")" + direction + ", " + value + " + 0e0" + direction;
    }

    @Override
    public String visitComparison(Expr.Comparison comparison) {
        return TrinoFloats.is(comparison.left())
                ? "(" + filled(TrinoFloats.comparison(comparison), comparison.operands(), SqlType.BOOLEAN) + ")"
                : super.visitComparison(comparison);
    }

    @Override
    public String visitIn(Expr.In in) {
        return super.visitIn(new Expr.In(
                TrinoFloats.identity(in.operand()),
                in.candidates().stream().map(TrinoFloats::identity).toList()));
    }

    /** The only ANY that {@link Subqueries} leaves is IN over one column. */
    @Override
    public String visitSubquery(Expr.Subquery subquery) {
        if (subquery.quantifier() != Expr.Quantifier.ANY) {
            return super.visitSubquery(subquery);
        }
        Expr key = TrinoFloats.identity(subquery.plan().output().get(0).reference());
        return super.visitSubquery(new Expr.Subquery(
                Expr.Quantifier.ANY,
                List.of(TrinoFloats.identity(subquery.compared().get(0))),
                Expr.Operator.EQUAL,
                new Plan.Project(subquery.plan(), List.of(Assignment.of("KEY", key)))));
    }

    private static String translation(Expr.Call call) {
        return call.position()
                .locate(() -> call.operation()
                        .trino()
                        .orElseThrow(() -> TrinoTemplates.refusal(
                                "Function " + call.operation().name()))
                        .sql(call));
    }

    @Override
    public String visitCall(Expr.Call call) {
        String sql = filled(translation(call), call.arguments(), call.type());
        // Trino types a decimal result by its own rules, and the next operation relies on Firn's.
        return call.type().kind() == SqlType.Kind.DECIMAL ? cast(sql, call.type()) : "(" + sql + ")";
    }

    /** Fills in a translation. Arguments that it repeats are computed once. */
    private String filled(String translation, List<Expr> arguments, SqlType type) {
        List<String> holes =
                HOLE.matcher(translation).results().map(MatchResult::group).toList();
        // An argument that only DuckDB's template reads need have no translation.
        List<String> rendered = new ArrayList<>();
        for (Expr argument : arguments) {
            boolean read = holes.contains("#*") || holes.contains("#" + (rendered.size() + 1));
            rendered.add(read ? render(argument) : "NULL");
        }
        boolean binds = false;
        for (int i = 0; i < arguments.size(); i++) {
            binds |= Collections.frequency(holes, "#" + (i + 1)) + Collections.frequency(holes, "#*") > 1
                    && !isRepeatable(arguments.get(i), rendered.get(i));
        }
        if (!binds) {
            return fill(translation, rendered, type, "", "");
        }
        String row = newVariable();
        List<String> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (!Exprs.isAtom(arguments.get(i)) && !(arguments.get(i) instanceof Expr.Lambda)) {
                values.add(rendered.get(i));
                rendered.set(i, row + "[" + values.size() + "]");
            }
        }
        return TrinoTemplates.let(
                row, "ROW(" + String.join(", ", values) + ")", fill(translation, rendered, type, "", ""));
    }

    private static boolean isRepeatable(Expr value, String sql) {
        return Exprs.isAtom(value)
                || (sql.length() <= LONGEST_REPEATED && Exprs.determinism(value) != Operation.Determinism.VOLATILE);
    }

    private String fill(String translation, List<String> arguments, SqlType type, String open, String close) {
        return HOLE.matcher(translation)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group()) {
                            case "{" -> open;
                            case "}" -> close;
                            default -> hole.group(1) == null ? hole.group() : hole(hole.group(), arguments, type);
                        }));
    }

    @Override
    public String visitLet(Expr.Let let) {
        String value = render(let.value());
        boolean repeats = isRepeatable(let.value(), value);
        String variable = newVariable();
        bind(let.column(), repeats ? value : variable);
        return repeats ? render(let.body()) : TrinoTemplates.let(variable, value, render(let.body()));
    }

    @Override
    public String visitAggregate(Expr.Aggregate aggregate) {
        return function(aggregate, filter(aggregate));
    }

    private String function(Expr.Aggregate function, String clauses) {
        String translation =
                translation(new Expr.Call(function.operation(), function.arguments(), function.type(), Position.NONE));
        if (function.distinct()
                && function.arguments().stream()
                                .filter(each -> !(each instanceof Expr.Constant))
                                .count()
                        > 1) {
            throw TrinoTemplates.refusal("Function " + function.operation() + " with DISTINCT");
        }
        String open = function.distinct() ? "(DISTINCT " : "(";
        String close = orderBy(function.order()) + ")" + clauses;
        return cast(fill(translation, renderAll(function.arguments()), function.type(), open, close), function.type());
    }

    @Override
    public String visitWindow(Expr.Window window) {
        Expr.Aggregate function = window.function();
        if (!function.filter().equals(Exprs.TRUE)) {
            function = unfiltered(function);
        }
        boolean measured = window.frame()
                .filter(f -> !f.rows()
                        && (f.start().offset().isPresent() || f.end().offset().isPresent()))
                .isPresent();
        if (measured && TrinoFloats.is(window.order().get(0).key())) {
            throw TrinoTemplates.refusal("A RANGE frame with an offset along a FLOAT");
        }
        Optional<Expr.Frame> frame = window.frame()
                .filter(any ->
                        !WITHOUT_FRAME.contains(window.function().operation().name()));
        String over = overClause(window.partition(), orderBy(window.order()), frame);
        return function(function, (window.ignoreNulls() ? " IGNORE NULLS" : "") + over);
    }

    /** Trino takes no FILTER over a window. These functions skip NULL, so the filter can make their argument NULL instead. */
    private static Expr.Aggregate unfiltered(Expr.Aggregate function) {
        if (!Set.of("COUNT", "SUM", "MIN", "MAX", "STRING_AGG")
                .contains(function.operation().name())) {
            throw TrinoTemplates.refusal("Function " + function.operation() + " over a window");
        }
        List<Expr> arguments =
                new ArrayList<>(function.arguments().isEmpty() ? List.of(Exprs.TRUE) : function.arguments());
        arguments.set(
                0,
                Exprs.when(
                        function.filter(),
                        arguments.get(0),
                        Exprs.nullOf(arguments.get(0).type())));
        return new Expr.Aggregate(
                function.operation(), arguments, function.distinct(), function.order(), Exprs.TRUE, function.type());
    }

    @Override
    protected String interval(String count, String unit) {
        return switch (unit) {
            case "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND" -> "INTERVAL '" + count + "' " + unit;
            case "QUARTER" -> "(3 * " + interval(count, "MONTH") + ")";
            case "WEEK" -> "(7 * " + interval(count, "DAY") + ")";
            default -> throw TrinoTemplates.refusal("A window frame in units of " + unit);
        };
    }
}
