package dev.firn.sql.spi.bind;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.expression.RoutineBinder;
import dev.firn.sql.internal.bind.from.JoinBinder;
import dev.firn.sql.internal.bind.query.QueryBinder;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.TableReference;
import java.util.List;
import java.util.Map;

/**
 * Turns syntax into typed plans and expressions: names become columns, calls become operations, and every conversion
 * becomes explicit.
 */
public final class Binder {
    private final BindContext context;

    public Binder(Resolver resolver) {
        this(new BindContext((context, frame, query) -> new QueryBinder(context, frame).bind(query), resolver));
    }

    private Binder(BindContext context) {
        this.context = context;
    }

    /** Returns a binder for stored text, whose own positions would mislead: every error points at its use instead. */
    public Binder pinnedAt(Position use) {
        return new Binder(context.pinnedAt(use));
    }

    /** Checks a SQL function's body by binding a call of it. Errors point at this position. */
    public void check(Routine routine, Position position) {
        List<Expr> arguments = routine.parameters().stream()
                .<Expr>map(each -> Column.of(each.name(), each.type()).reference())
                .toList();
        try {
            Parser.body(routine.body());
        } catch (FirnException e) {
            throw SqlText.of(routine.body()).explain(e);
        }
        new RoutineBinder(context, position).expand(routine, arguments);
    }

    /** Binds a query. The names of the plan's output columns are the result's labels. */
    public Plan query(Query query) {
        return context.query(query, NameFrame.ROOT);
    }

    /** Binds the tables of a FROM or USING clause; none give one row without columns. */
    public BoundFrom from(List<TableReference> tables) {
        return new JoinBinder(context, NameFrame.ROOT, Map.of()).bind(tables);
    }

    /** Binds a scalar expression, which may hold subqueries but no aggregate or window function. */
    public Expr expression(Node node, Scope scope) {
        return context.in(NameFrame.ROOT.enter(scope)).scalar(node);
    }

    /** Binds a scalar expression as a BOOLEAN. */
    public Expr condition(Node node, Scope scope) {
        return site(node.position()).coerce(expression(node, scope), SqlType.BOOLEAN);
    }

    /** Returns the arguments of a call, to be read as constants. */
    public TableArguments arguments(Node.Call call) {
        return new TableArguments(call.arguments(), context.at(call.position()), this::constant);
    }

    /** Evaluates an expression that reads no column. */
    public Expr.Constant constant(Node node) {
        return context.constant(node);
    }

    /** Evaluates an expression that reads no column, and converts it implicitly. */
    public Expr.Constant constant(Node node, SqlType type) {
        return context.constant(node, type);
    }

    /**
     * Converts a value for a column, as INSERT and UPDATE do: range and length are checked, NOT NULL is not. The result
     * has the column's type, {@linkplain SqlType#widened widened}. A constant that converts stays a constant.
     */
    public Expr assign(Expr value, Field column, Position position) {
        SqlType from = value.type();
        SqlType to = column.type();
        if (!CastRules.exists(from, to)
                || (to.kind() == SqlType.Kind.ARRAY && !from.isJson() && !from.equals(SqlType.NULL))) {
            throw context.error(
                    ErrorCode.TYPE_MISMATCH,
                    "Column " + Name.quote(column.name()) + " is " + to + ", but the value is " + from,
                    position);
        } else if (to.kind() == SqlType.Kind.VARIANT && from.kind() == SqlType.Kind.VARCHAR) {
            throw context.error(
                            ErrorCode.TYPE_MISMATCH,
                            "Column " + Name.quote(column.name()) + " is VARIANT, but the value is " + from,
                            position)
                    .withRemedy("Use PARSE_JSON for a document, or TO_VARIANT for a string.");
        }
        CallSite site = site(position);
        return site.cast(site.cast(value, to), to.widened());
    }

    /** Returns the builder of expressions for a place in the text. */
    public CallSite site(Position position) {
        return context.site(position);
    }
}
