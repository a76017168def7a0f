package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.internal.render.PlanRenderer;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** DuckDB's dialect for expressions. A function is its SQL template, its shortcut or a call of its Java kernel. */
final class DuckDbExprRenderer extends ExprRenderer {
    /** Up to this length, repeating a value's SQL is cheaper than binding it; the limit keeps nesting linear. */
    private static final int LONGEST_REPEATED = 500;

    private static final int LONGEST_BESIDE_SUBQUERY = 4 << 20;
    private static final Pattern HOLE = Pattern.compile("#(\\d+|\\*|T)");

    private static final Pattern CALL = Pattern.compile("(?!(?i:NOT|INTERVAL)\\()\\w+\\(([^'\"]*)\\)");

    private final Kernels.Calls kernels;

    DuckDbExprRenderer(PlanRenderer plans, Kernels.Calls kernels) {
        super(plans);
        this.kernels = kernels;
    }

    @Override
    protected String typeName(SqlType type) {
        return DuckDbEncoding.of(type).engineType();
    }

    @Override
    protected String interval(String count, String unit) {
        return "INTERVAL '" + count + " " + unit + "'";
    }

    /** Renders an expression over one value that is already SQL. */
    String over(String sql, SqlType type, UnaryOperator<Expr> body) {
        Column column = Column.of("VALUE", type);
        bind(column, sql);
        return render(body.apply(column.reference()));
    }

    /** Constant keys are left out, since they tell no rows apart. */
    @Override
    public String orderBy(List<SortKey> keys) {
        return super.orderBy(keys.stream()
                .filter(key -> !(key.key() instanceof Expr.Constant))
                .toList());
    }

    @Override
    public String visitConstant(Expr.Constant constant) {
        return DuckDbLiterals.of(constant.value(), constant.type());
    }

    /**
     * DuckDB's parser takes as long over a pair of parentheses as over an
     * operand, so those that are not needed are left out.
     */
    @Override
    protected String condition(Expr condition) {
        if (condition instanceof Expr.And and) {
            return and.terms().stream().map(this::condition).collect(Collectors.joining(" AND "));
        }
        return condition instanceof Expr.Comparison comparison ? bare(comparison) : render(condition);
    }

    @Override
    public String visitNot(Expr.Not not) {
        return not.operand() instanceof Expr.IsNull test
                ? "(" + render(test.operand()) + " IS NOT NULL)"
                : super.visitNot(not);
    }

    @Override
    public String visitComparison(Expr.Comparison comparison) {
        return "(" + bare(comparison) + ")";
    }

    private String bare(Expr.Comparison comparison) {
        return compared(comparison.left()) + " " + comparison.operator().symbol() + " " + compared(comparison.right());
    }

    @Override
    public String visitIn(Expr.In in) {
        String operand = render(in.operand());
        return in.candidates().stream()
                .map(this::compared)
                .collect(Collectors.joining(", ", "(" + operand + " IN (", "))"));
    }

    /** An integer compares the same whatever its width, so it needs no cast. */
    private String compared(Expr operand) {
        return operand instanceof Expr.Constant constant
                        && constant.value() instanceof Long value
                        && DuckDbEncoding.of(constant.type()).isPlain()
                ? value.toString()
                : render(operand);
    }

    @Override
    public String visitLambda(Expr.Lambda lambda) {
        return "lambda " + parameters(lambda) + ": " + render(lambda.body());
    }

    @Override
    public String visitCall(Expr.Call call) {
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

    /** Renders the arguments from left to right, binding those that the template repeats, and then fills the template in. */
    private String fill(Expr.Call call, List<String> arguments) {
        String template = call.operation().embedded();
        while (arguments.size() < call.arguments().size()) {
            Expr argument = call.arguments().get(arguments.size());
            String hole = "#" + (arguments.size() + 1);
            if (!Exprs.isAtom(argument) && template.indexOf(hole) != template.lastIndexOf(hole)) {
                return once(argument, call.arguments().stream().anyMatch(Exprs::hasSubquery), sql -> {
                    arguments.add(sql);
                    return fill(call, arguments);
                });
            }
            arguments.add(render(argument));
        }
        String sql = HOLE.matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(hole(hole.group(), arguments, call.type())));
        return isOneCall(template) ? sql : "(" + sql + ")";
    }

    /** Tells whether a template is a name and one pair of parentheses, and so can stand as an operand. */
    private static boolean isOneCall(String template) {
        Matcher call = CALL.matcher(template);
        if (!call.matches()) {
            return false;
        }
        int depth = 0;
        for (int i = call.start(1); i < call.end(1) && depth >= 0; i++) {
            depth += template.charAt(i) == '(' ? 1 : template.charAt(i) == ')' ? -1 : 0;
        }
        return depth == 0;
    }

    @Override
    public String visitLet(Expr.Let let) {
        return once(let.value(), Exprs.hasSubquery(let.body()), sql -> {
            bind(let.column(), sql);
            return render(let.body());
        });
    }

    /** Computes a value once for a body that repeats it. DuckDB has no LET, so this is a lambda over a list of one, which cannot hold a subquery. */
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
        String variable = newVariable();
        return "(list_transform([" + sql + "], lambda " + variable + ": " + body.apply(variable) + ")[1])";
    }

    @Override
    public String visitAggregate(Expr.Aggregate aggregate) {
        String sql = function(aggregate, false);
        return aggregate.operation().embedded().equals("count")
                        && aggregate.type().kind() == SqlType.Kind.INTEGER
                ? sql
                : cast(sql, aggregate.type());
    }

    private String function(Expr.Aggregate function, boolean ignoreNulls) {
        return function.operation().embedded() + "(" + (function.distinct() ? "DISTINCT " : "")
                + list(function.arguments(), ", ") + orderBy(function.order()) + (ignoreNulls ? " IGNORE NULLS)" : ")")
                + filter(function);
    }

    @Override
    public String visitWindow(Expr.Window window) {
        // A RANGE frame measures along its key, even a constant one.
        boolean measured = window.frame().filter(f -> !f.rows()).isPresent()
                && window.order().size() == 1;
        String order = measured ? super.orderBy(window.order()) : orderBy(window.order());
        String over = overClause(window.partition(), order, window.frame());
        return cast(function(window.function(), window.ignoreNulls()) + over, window.type());
    }
}
