package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Renders expressions as the engine's SQL. Each rendering can stand as an operand without more parentheses. */
final class DuckDbExprRenderer {
    /** Up to this length, repeating a value's SQL is cheaper than binding it; the limit keeps nesting linear. */
    private static final int LONGEST_REPEATED = 500;

    private static final int LONGEST_BESIDE_SUBQUERY = 4 << 20;
    private static final Pattern HOLE = Pattern.compile("#(\\d+|\\*|T)");

    private final PlanSql plans;
    private final Kernels.Calls kernels;
    private final Map<Column, String> bound = new HashMap<>();
    private int variables;

    DuckDbExprRenderer(PlanSql plans, Kernels.Calls kernels) {
        this.plans = plans;
        this.kernels = kernels;
    }

    static String name(Column column) {
        return "c" + column.id();
    }

    String render(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            return bound.getOrDefault(reference.column(), name(reference.column()));
        } else if (expr instanceof Expr.Constant constant) {
            return DuckDbLiterals.of(constant.value(), constant.type());
        } else if (expr instanceof Expr.Call call) {
            return call(call);
        } else if (expr instanceof Expr.Condition condition) {
            return "(" + condition(condition) + ")";
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.Let let) {
            return let(let);
        } else if (expr instanceof Expr.Lambda lambda) {
            String parameters =
                    lambda.parameters().stream().map(DuckDbExprRenderer::name).collect(Collectors.joining(", "));
            return "lambda " + parameters + ": " + render(lambda.body());
        } else if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        String function = expr instanceof Expr.Window window ? window(window) : function((Expr.Aggregate) expr, false);
        return "CAST(" + function + " AS " + DuckDbEncoding.of(expr.type()).engineType() + ")";
    }

    /** Renders an expression over one value that is already SQL. */
    String over(String sql, SqlType type, UnaryOperator<Expr> body) {
        Column column = Column.of("VALUE", type);
        bound.put(column, sql);
        return render(body.apply(column.reference()));
    }

    String list(List<Expr> exprs, String separator) {
        List<String> rendered = new ArrayList<>();
        for (Expr expr : exprs) {
            rendered.add(render(expr));
        }
        return String.join(separator, rendered);
    }

    /** Returns an ORDER BY clause, or nothing when no key can tell rows apart. */
    String orderBy(List<SortKey> keys) {
        String list = keys.stream()
                .filter(key -> !(key.key() instanceof Expr.Constant))
                .map(this::key)
                .collect(Collectors.joining(", "));
        return list.isEmpty() ? "" : " ORDER BY " + list;
    }

    private String key(SortKey key) {
        return render(key.key()) + direction(key.descending(), key.nullsFirst());
    }

    static String direction(boolean descending, boolean nullsFirst) {
        return (descending ? " DESC" : " ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    private String condition(Expr.Condition condition) {
        if (condition instanceof Expr.Comparison c) {
            return render(c.left()) + " " + c.operator().symbol() + " " + render(c.right());
        } else if (condition instanceof Expr.And and) {
            return list(and.terms(), " AND ");
        } else if (condition instanceof Expr.Or or) {
            return list(or.terms(), " OR ");
        } else if (condition instanceof Expr.Not not) {
            return "NOT " + render(not.operand());
        } else if (condition instanceof Expr.In in) {
            return render(in.operand()) + " IN (" + list(in.candidates(), ", ") + ")";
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
        String query = "(" + plans.query(subquery.plan()) + ")";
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

    private String call(Expr.Call call) {
        Operation operation = call.operation();
        if (operation.shortcut().isPresent()) {
            return render(operation.shortcut().get().apply(call, operation.withoutShortcut()));
        } else if (operation.kernel().isEmpty()) {
            return fill(call, new ArrayList<>());
        }
        List<String> varying = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            if (!(argument instanceof Expr.Constant)) {
                varying.add(render(argument));
            }
        }
        return kernels.render(call, varying);
    }

    /** Renders the arguments from left to right, binding those that the rendering repeats, and then fills it in. */
    private String fill(Expr.Call call, List<String> arguments) {
        String rendering = call.operation().embedded();
        while (arguments.size() < call.arguments().size()) {
            Expr argument = call.arguments().get(arguments.size());
            String hole = "#" + (arguments.size() + 1);
            if (!Exprs.isAtom(argument) && rendering.indexOf(hole) != rendering.lastIndexOf(hole)) {
                return once(argument, call.arguments().stream().anyMatch(Exprs::hasSubquery), sql -> {
                    arguments.add(sql);
                    return fill(call, arguments);
                });
            }
            arguments.add(render(argument));
        }
        return "("
                + HOLE.matcher(rendering)
                        .replaceAll(hole -> Matcher.quoteReplacement(
                                switch (hole.group(1)) {
                                    case "T" -> DuckDbEncoding.of(call.type()).engineType();
                                    case "*" -> String.join(", ", arguments);
                                    default -> arguments.get(Integer.parseInt(hole.group(1)) - 1);
                                }))
                + ")";
    }

    private String let(Expr.Let let) {
        return once(let.value(), Exprs.hasSubquery(let.body()), sql -> {
            bound.put(let.column(), sql);
            return render(let.body());
        });
    }

    /** The engine has no LET, but a lambda over a list of one is the same. A lambda cannot hold a subquery. */
    private String once(Expr value, boolean subqueryInBody, Function<String, String> body) {
        String sql = render(value);
        boolean repeatable = Exprs.determinism(value) != Operation.Determinism.VOLATILE
                && Exprs.subplans(value).stream()
                        .map(Plans::determinism)
                        .noneMatch(Operation.Determinism.VOLATILE::equals);
        if (subqueryInBody && sql.length() > LONGEST_BESIDE_SUBQUERY) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .error("An expression with a subquery repeats its parts too often")
                    .withRemedy("Compute the inner parts in a subquery of FROM.");
        } else if (repeatable && (subqueryInBody || sql.length() <= LONGEST_REPEATED)) {
            return body.apply(sql);
        } else if (subqueryInBody) {
            throw ErrorCode.UNSUPPORTED.error("A random value and a subquery in one call are not supported");
        }
        String variable = "v" + ++variables;
        return "(list_transform([" + sql + "], lambda " + variable + ": " + body.apply(variable) + ")[1])";
    }

    private String function(Expr.Aggregate function, boolean ignoreNulls) {
        return function.operation().embedded() + "(" + (function.distinct() ? "DISTINCT " : "")
                + list(function.arguments(), ", ") + orderBy(function.order()) + (ignoreNulls ? " IGNORE NULLS)" : ")")
                + (function.filter().equals(Exprs.TRUE) ? "" : " FILTER (WHERE " + render(function.filter()) + ")");
    }

    private String window(Expr.Window window) {
        String partition = window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition(), ", ");
        String frame = window.frame()
                .map(f -> (f.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(f.start()) + " AND " + bound(f.end()))
                .orElse("");
        // A RANGE frame measures along its key, even a constant one.
        boolean measured = window.frame().filter(f -> !f.rows()).isPresent()
                && window.order().size() == 1;
        String order = measured ? " ORDER BY " + key(window.order().get(0)) : orderBy(window.order());
        return function(window.function(), window.ignoreNulls()) + " OVER (" + partition + order + frame + ")";
    }

    private static String bound(Expr.Bound bound) {
        if (bound.direction() == 0) {
            return "CURRENT ROW";
        }
        String size = bound.offset()
                .map(BigDecimal::toPlainString)
                .map(count -> bound.unit().isEmpty() ? count : "INTERVAL '" + count + " " + bound.unit() + "'")
                .orElse("UNBOUNDED");
        return size + (bound.direction() < 0 ? " PRECEDING" : " FOLLOWING");
    }
}
