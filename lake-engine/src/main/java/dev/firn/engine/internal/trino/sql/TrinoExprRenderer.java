package dev.firn.engine.internal.trino.sql;

import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Renders expressions as Trino's SQL. Each rendering can stand as an operand without more parentheses. */
final class TrinoExprRenderer {
    /** Up to this length, repeating a value's SQL is cheaper than binding it; the limit keeps nesting linear. */
    private static final int LONGEST_REPEATED = 300;

    /** A string literal, which holds no hole; a hole; or a brace of an aggregate's call. */
    private static final Pattern HOLE = Pattern.compile("'[^']*+'|#(\\d+|\\*|T)|[{}]");

    private static final Set<String> WITHOUT_FRAME =
            Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD");

    private final TrinoPlanRenderer plans;
    private final Map<Column, String> bound = new HashMap<>();
    private int variables;

    TrinoExprRenderer(TrinoPlanRenderer plans) {
        this.plans = plans;
    }

    static String name(Column column) {
        return "c" + column.id();
    }

    String render(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            return bound.getOrDefault(reference.column(), name(reference.column()));
        } else if (expr instanceof Expr.Constant constant) {
            return TrinoTypes.literal(constant.value(), constant.type());
        } else if (expr instanceof Expr.Call call) {
            return call(call);
        } else if (expr instanceof Expr.Condition condition) {
            return "(" + condition(condition) + ")";
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.Let let) {
            return let(let);
        } else if (expr instanceof Expr.Lambda lambda) {
            return lambda.parameters().stream()
                            .map(TrinoExprRenderer::name)
                            .collect(Collectors.joining(", ", "(", ") -> "))
                    + render(lambda.body());
        } else if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        return expr instanceof Expr.Window window ? window(window) : aggregate((Expr.Aggregate) expr);
    }

    String list(List<Expr> exprs, String separator) {
        return String.join(separator, all(exprs));
    }

    private List<String> all(List<Expr> exprs) {
        List<String> rendered = new ArrayList<>();
        for (Expr expr : exprs) {
            rendered.add(render(expr));
        }
        return rendered;
    }

    /** Returns an ORDER BY clause, or nothing without keys. */
    String orderBy(List<SortKey> keys) {
        return keys.isEmpty() ? "" : keys.stream().map(this::key).collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** Trino sorts -0.0 before 0.0, and NaN at the end where NULL is not. */
    private String key(SortKey key) {
        String value = render(key.key());
        String direction = (key.descending() ? " DESC" : " ASC") + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
        return TrinoFloats.is(key.key())
                ? "is_nan(" + value + ")" + direction + ", " + value + " + 0e0" + direction
                : value + direction;
    }

    private String condition(Expr.Condition condition) {
        if (condition instanceof Expr.Comparison c) {
            return TrinoFloats.is(c.left())
                    ? filled(TrinoFloats.comparison(c), List.of(c.left(), c.right()), SqlType.BOOLEAN)
                    : render(c.left()) + " " + c.operator().symbol() + " " + render(c.right());
        } else if (condition instanceof Expr.And and) {
            return list(and.terms(), " AND ");
        } else if (condition instanceof Expr.Or or) {
            return list(or.terms(), " OR ");
        } else if (condition instanceof Expr.Not not) {
            return "NOT " + render(not.operand());
        } else if (condition instanceof Expr.In in) {
            return render(TrinoFloats.identity(in.operand())) + " IN ("
                    + list(in.candidates().stream().map(TrinoFloats::identity).toList(), ", ") + ")";
        }
        return render(((Expr.IsNull) condition).operand()) + " IS NULL";
    }

    private String choice(Expr.Case choice) {
        StringBuilder sql = new StringBuilder("(CASE");
        for (int i = 0; i < choice.conditions().size(); i++) {
            sql.append(" WHEN ").append(render(choice.conditions().get(i)));
            sql.append(" THEN ").append(render(choice.results().get(i)));
        }
        return sql.append(" ELSE ")
                .append(render(choice.otherwise()))
                .append(" END)")
                .toString();
    }

    private String subquery(Expr.Subquery subquery) {
        return switch (subquery.quantifier()) {
            case SCALAR -> "(" + plans.query(subquery.plan()) + ")";
            case EXISTS -> "(EXISTS (" + plans.query(subquery.plan()) + "))";
            case ANY -> any(subquery);
        };
    }

    /** {@link Subqueries} leaves only IN over one column. */
    private String any(Expr.Subquery subquery) {
        Expr key = TrinoFloats.identity(subquery.plan().output().get(0).reference());
        Plan keys = new Plan.Project(subquery.plan(), List.of(Assignment.of("KEY", key)));
        return "(" + render(TrinoFloats.identity(subquery.compared().get(0))) + " IN (" + plans.query(keys) + "))";
    }

    private static String translation(Expr.Call call) {
        try {
            return call.operation()
                    .trino()
                    .orElseThrow(() -> TrinoTemplates.refusal(
                            "Function " + call.operation().name()))
                    .sql(call);
        } catch (FirnException e) {
            throw e.at(call.position());
        }
    }

    private String call(Expr.Call call) {
        String sql = filled(translation(call), call.arguments(), call.type());
        // Trino gives a decimal the digits that its own rules say, and the next operation counts on Firn's.
        return call.type().kind() == SqlType.Kind.DECIMAL ? TrinoTypes.cast(sql, call.type()) : "(" + sql + ")";
    }

    /** Fills in a translation. Arguments that it repeats are computed once. */
    private String filled(String translation, List<Expr> arguments, SqlType type) {
        List<String> holes =
                HOLE.matcher(translation).results().map(MatchResult::group).toList();
        // An argument that only the embedded warehouse reads need have no translation.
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
        String row = "v" + ++variables;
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

    private static String fill(String translation, List<String> arguments, SqlType type, String open, String close) {
        return HOLE.matcher(translation)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group()) {
                            case "{" -> open;
                            case "}" -> close;
                            case "#T" -> TrinoTypes.name(type);
                            case "#*" -> String.join(", ", arguments);
                            default ->
                                hole.group(1) == null
                                        ? hole.group()
                                        : arguments.get(Integer.parseInt(hole.group(1)) - 1);
                        }));
    }

    private String let(Expr.Let let) {
        String value = render(let.value());
        boolean repeats = isRepeatable(let.value(), value);
        String variable = "v" + ++variables;
        bound.put(let.column(), repeats ? value : variable);
        return repeats ? render(let.body()) : TrinoTemplates.let(variable, value, render(let.body()));
    }

    private String aggregate(Expr.Aggregate function) {
        String filter = function.filter().equals(Exprs.TRUE) ? "" : " FILTER (WHERE " + render(function.filter()) + ")";
        return function(function, filter);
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
        return TrinoTypes.cast(
                fill(translation, all(function.arguments()), function.type(), open, close), function.type());
    }

    private String window(Expr.Window window) {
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
        String partition = window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition(), ", ");
        String frame = window.frame()
                .filter(any ->
                        !WITHOUT_FRAME.contains(window.function().operation().name()))
                .map(f -> (f.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(f.start()) + " AND " + bound(f.end()))
                .orElse("");
        return function(
                function,
                (window.ignoreNulls() ? " IGNORE NULLS" : "") + " OVER (" + partition + orderBy(window.order()) + frame
                        + ")");
    }

    /** Trino takes no FILTER over a window; but these functions skip NULL. */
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

    private static String bound(Expr.Bound bound) {
        if (bound.direction() == 0) {
            return "CURRENT ROW";
        }
        String size = bound.offset()
                .map(BigDecimal::toPlainString)
                .map(count -> bound.unit().isEmpty() ? count : interval(count, bound.unit()))
                .orElse("UNBOUNDED");
        return size + (bound.direction() < 0 ? " PRECEDING" : " FOLLOWING");
    }

    private static String interval(String count, String unit) {
        return switch (unit) {
            case "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND" -> "INTERVAL '" + count + "' " + unit;
            case "QUARTER" -> "(3 * " + interval(count, "MONTH") + ")";
            case "WEEK" -> "(7 * " + interval(count, "DAY") + ")";
            default -> throw TrinoTemplates.refusal("A window frame in units of " + unit);
        };
    }
}
