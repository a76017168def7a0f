package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.function.general.ContextFunctions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds expressions in one frame. Aggregates and windows stay where they are written, for the query to lift out. */
public final class ExpressionBinder {
    private final BindContext context;
    private final NameFrame frame;

    ExpressionBinder(BindContext context, NameFrame frame) {
        this.context = context;
        this.frame = frame;
    }

    public static boolean isWindowOrAggregate(Expr expr) {
        return expr instanceof Expr.Aggregate || expr instanceof Expr.Window;
    }

    /** Binds an expression that is computed from one row alone. */
    public Expr scalar(Node node) {
        Expr expr = bind(node);
        if (expr.anyMatch(this::aggregatesOuterRows)) {
            throw context.error(
                    ErrorCode.UNSUPPORTED,
                    "An aggregate of an enclosing query's columns is not supported",
                    node.position());
        } else if (expr.anyMatch(ExpressionBinder::isWindowOrAggregate)) {
            throw context.error(
                    ErrorCode.INVALID_STATEMENT, "An aggregate or window function cannot stand here", node.position());
        }
        return expr;
    }

    private boolean aggregatesOuterRows(Expr expr) {
        return expr instanceof Expr.Aggregate
                && frame.enclosing().stream()
                        .flatMap(outer -> outer.scope().entries().stream())
                        .map(Scope.Entry::column)
                        .anyMatch(Exprs.columns(expr)::contains);
    }

    public Expr condition(Node node) {
        return context.site(node.position()).coerce(scalar(node), SqlType.BOOLEAN);
    }

    public SortKey sortKey(Node.Ordering ordering) {
        return new SortKey(bind(ordering.key()), ordering.descending(), ordering.nullsFirst());
    }

    public Expr bind(Node node) {
        try {
            return dispatch(node);
        } catch (FirnException e) {
            throw e.at(context.at(node.position()));
        }
    }

    private Expr dispatch(Node node) {
        if (node instanceof Node.Literal literal) {
            return new Expr.Constant(literal.value(), literal.type());
        } else if (node instanceof Node.ColumnName column) {
            return column(column);
        } else if (node instanceof Node.Call call) {
            return new CallBinder(context, frame).bind(call);
        } else if (node instanceof Node.Cast cast) {
            return Casts.cast(context.site(cast.position()), bind(cast.operand()), cast.type(), cast.lenient());
        } else if (node instanceof Node.Positional positional) {
            return positional(positional);
        } else if (node instanceof Node.Scalar scalar) {
            return value(subquery(scalar.query(), 1));
        } else if (node instanceof Node.Exists exists) {
            Plan plan = context.query(exists.query(), frame);
            return Exprs.exists(plan);
        } else if (node instanceof Node.Any any) {
            return any(any);
        }
        throw ErrorCode.INVALID_STATEMENT.error(misplaced(node) + " cannot stand here");
    }

    /** Returns a scalar subquery, or just its expression if it is a SELECT without FROM. */
    private static Expr value(Plan query) {
        if (query instanceof Plan.Project project && project.input().equals(Plans.ONE_ROW)) {
            return project.assignments().get(0).value();
        }
        return new Expr.Subquery(Expr.Quantifier.SCALAR, List.of(), Expr.Operator.EQUAL, query);
    }

    private static String misplaced(Node node) {
        if (node instanceof Node.Tuple) {
            return "A list in parentheses";
        } else if (node instanceof Node.Named named) {
            return "The named argument " + named.name();
        } else if (node instanceof Node.Interval) {
            return "An interval can only be added to or taken from a time, and so";
        }
        return node instanceof Node.Star ? "'*'" : node instanceof Node.Default ? "DEFAULT" : "A lambda";
    }

    private Expr column(Node.ColumnName column) {
        Name name = column.name();
        boolean bare = name.parts().size() == 1;
        List<String> known = new ArrayList<>();
        for (NameFrame at = frame; at != null; at = at.enclosing().orElse(null)) {
            Optional<Expr> found = lookUp(at, name);
            if (found.isPresent()) {
                return found.get();
            }
            at.scope().entries().forEach(entry -> known.add(entry.name()));
        }
        if (bare && ContextFunctions.BARE.contains(name.last())) {
            return context.site(column.position()).call(name.last());
        }
        throw ErrorCode.COLUMN_NOT_FOUND
                .error("Column " + name + " not found: invalid identifier '" + name + "'")
                .on(name)
                .withRemedy(
                        known.contains(name.last())
                                ? "Check the name of its table."
                                : Suggestions.didYouMean(name.last(), known));
    }

    private static Optional<Expr> lookUp(NameFrame at, Name name) {
        if (name.parts().size() > 1) {
            return inScope(at, name);
        }
        return at.aliasesFirst()
                ? at.aliases().apply(name.last()).or(() -> inScope(at, name))
                : inScope(at, name).or(() -> at.aliases().apply(name.last()));
    }

    private static Optional<Expr> inScope(NameFrame at, Name name) {
        return at.scope().find(name).map(entry -> entry.column().reference());
    }

    private Expr positional(Node.Positional column) {
        String label = "$" + column.ordinal();
        Name name = column.table().map(table -> table.child(label)).orElseGet(() -> Name.of(label));
        for (NameFrame at = frame; at != null; at = at.enclosing().orElse(null)) {
            Optional<Expr> named = inScope(at, name);
            List<Scope.Entry> columns = at.scope().star(column.table());
            if (named.isPresent()) {
                return named.get();
            } else if (column.ordinal() >= 1 && column.ordinal() <= columns.size()) {
                return columns.get(column.ordinal() - 1).column().reference();
            }
        }
        throw ErrorCode.COLUMN_NOT_FOUND.error("Column " + label + " not found: invalid identifier '" + label + "'");
    }

    private Plan subquery(Query query, int columns) {
        Plan plan = context.query(query, frame);
        if (plan.output().size() != columns) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The subquery has " + plan.output().size() + " columns, where it must have " + columns);
        }
        return plan;
    }

    private Expr any(Node.Any any) {
        List<Node> operands = any.operand() instanceof Node.Tuple tuple ? tuple.items() : List.of(any.operand());
        Expr.Operator operator = Expr.Operator.of(any.operator());
        if (operands.size() > 1 && operator != Expr.Operator.EQUAL) {
            throw ErrorCode.UNSUPPORTED.error("Several columns can be compared with a subquery by IN only");
        }
        Plan plan = subquery(any.query(), operands.size());
        CallSite site = context.site(any.position());
        List<Expr> compared = new ArrayList<>();
        List<Assignment> candidates = new ArrayList<>();
        for (Column column : plan.output()) {
            Expr.Comparison both =
                    (Expr.Comparison) site.compare(operator, bind(operands.get(compared.size())), column.reference());
            compared.add(both.left());
            candidates.add(Assignment.of(column.name(), both.right()));
        }
        return new Expr.Subquery(Expr.Quantifier.ANY, compared, operator, new Plan.Project(plan, candidates));
    }
}
