package dev.firn.sql.spi.bind;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.expression.RoutineBinder;
import dev.firn.sql.internal.bind.from.JoinBinder;
import dev.firn.sql.internal.bind.query.QueryBinder;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Gives syntax its meaning: names become columns, calls become operations, and every conversion is spelled out. */
public final class Binder {
    private static final int MAX_NESTED_DEFINITIONS = 100;
    private static final int MAX_EXPANSIONS = 10_000;

    private final Resolver resolver;
    private final Environment environment;
    private final Optional<Position> pinned;
    private final List<String> expanding;
    private final AtomicInteger expansions;

    public Binder(Resolver resolver) {
        this(resolver, Optional.empty(), List.of(), new AtomicInteger());
    }

    private Binder(Resolver resolver, Optional<Position> pinned, List<String> expanding, AtomicInteger expansions) {
        this.resolver = resolver;
        this.environment = resolver.environment();
        this.pinned = pinned;
        this.expanding = expanding;
        this.expansions = expansions;
    }

    /** Returns a binder for stored text, whose own positions would mislead: every error points at its use instead. */
    public Binder pinnedAt(Position use) {
        return new Binder(resolver, Optional.of(at(use)), expanding, expansions);
    }

    /** Returns the binder for the body of a view or function, which must not be part of itself. */
    public Binder inside(String definition, Resolver own, Position use) {
        if (expanding.contains(definition) || expanding.size() == MAX_NESTED_DEFINITIONS) {
            throw error(ErrorCode.INVALID_STATEMENT, definition + " is defined in terms of itself, or too deeply", use);
        }
        countExpansion(use);
        List<String> deeper =
                Stream.concat(expanding.stream(), Stream.of(definition)).toList();
        return new Binder(own, Optional.of(at(use)), deeper, expansions);
    }

    /** Definitions that each use the one before twice would otherwise take for ever to bind. */
    public void countExpansion(Position use) {
        if (expansions.incrementAndGet() > MAX_EXPANSIONS) {
            throw error(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement uses views, functions and aliases more than " + MAX_EXPANSIONS + " times",
                    use);
        }
    }

    /** Fails as a call of the function would, at this position. */
    public void check(Routine routine, Position position) {
        List<Expr> arguments = routine.parameters().stream()
                .<Expr>map(each -> Column.of(each.name(), each.type()).reference())
                .toList();
        try {
            Parser.body(routine.body());
        } catch (FirnException e) {
            throw SqlText.of(routine.body()).explain(e);
        }
        new RoutineBinder(this, position).expand(routine, arguments);
    }

    /** Binds a query. The names of the plan's output columns are the result's labels. */
    public Plan query(Query query) {
        return new QueryBinder(this, NameFrame.ROOT).bind(query);
    }

    /** Binds the tables of a FROM or USING clause; none give one row without columns. */
    public BoundFrom from(List<TableReference> tables) {
        return new JoinBinder(this, NameFrame.ROOT, Map.of()).bind(tables);
    }

    /** Binds a scalar expression, which may hold subqueries but no aggregate or window function. */
    public Expr expression(Node node, Scope scope) {
        return in(NameFrame.ROOT.enter(scope)).scalar(node);
    }

    /** Binds a scalar expression as a BOOLEAN. */
    public Expr condition(Node node, Scope scope) {
        return site(node.position()).coerce(expression(node, scope), SqlType.BOOLEAN);
    }

    /** Returns the arguments of a call, to be read as constants. */
    public TableArguments arguments(Node.Call call) {
        return new TableArguments(call.arguments(), at(call.position()), this::constant);
    }

    /** Evaluates an expression that reads no column. */
    public Expr.Constant constant(Node node) {
        return evaluate(expression(node, Scope.EMPTY));
    }

    /** Evaluates an expression that reads no column, and converts it implicitly. */
    public Expr.Constant constant(Node node, SqlType type) {
        return evaluate(site(node.position()).coerce(expression(node, Scope.EMPTY), type));
    }

    private Expr.Constant evaluate(Expr expr) {
        if (expr instanceof Expr.Constant constant) {
            return constant;
        }
        Plan plan = new Plan.Project(Plans.ONE_ROW, List.of(Assignment.of("VALUE", expr)));
        return new Expr.Constant(resolver.evaluate(plan).get(0).get(0), expr.type());
    }

    /**
     * Converts a value for a column, as INSERT and UPDATE do: range and length are checked, NOT NULL is not. The result
     * has the column's type, {@linkplain SqlType#widened widened}. A constant that converts stays a constant.
     */
    public Expr assign(Expr value, Field column, Position position) {
        SqlType from = value.type();
        SqlType to = column.type();
        if (!Casts.exists(from, to)
                || (to.kind() == SqlType.Kind.ARRAY && !from.isJson() && !from.equals(SqlType.NULL))) {
            throw error(
                    ErrorCode.TYPE_MISMATCH,
                    "Column " + Name.quote(column.name()) + " is " + to + ", but the value is " + from,
                    position);
        } else if (to.kind() == SqlType.Kind.VARIANT && from.kind() == SqlType.Kind.VARCHAR) {
            throw error(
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
        return new CallSite(environment, at(position));
    }

    public ExpressionBinder in(NameFrame frame) {
        return new ExpressionBinder(this, frame);
    }

    public Resolver resolver() {
        return resolver;
    }

    public Position at(Position position) {
        return pinned.orElse(position);
    }

    public FirnException error(ErrorCode code, String problem, Position position) {
        return code.error(problem).at(at(position));
    }
}
