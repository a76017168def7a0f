package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** What all parts of the binder share for one statement: the resolver, where errors point, and the limits on expansion. */
public final class BindContext {
    private static final int MAX_NESTED_DEFINITIONS = 100;
    private static final int MAX_EXPANSIONS = 10_000;

    private final Queries queries;
    private final Resolver resolver;
    private final Environment environment;
    private final Optional<Position> pinned;
    private final List<String> expanding;
    private final AtomicInteger expansions;

    /**
     * Binds a nested query. Queries hold expressions and FROM clauses, which hold queries again, so those reach the
     * query binder through this.
     */
    @FunctionalInterface
    public interface Queries {
        Plan bind(BindContext context, NameFrame frame, Query query);
    }

    public BindContext(Queries queries, Resolver resolver) {
        this(queries, resolver, Optional.empty(), List.of(), new AtomicInteger());
    }

    private BindContext(
            Queries queries,
            Resolver resolver,
            Optional<Position> pinned,
            List<String> expanding,
            AtomicInteger expansions) {
        this.queries = queries;
        this.resolver = resolver;
        this.environment = resolver.environment();
        this.pinned = pinned;
        this.expanding = expanding;
        this.expansions = expansions;
    }

    /** Returns a context for stored text, whose own positions would mislead: every error points at its use instead. */
    public BindContext pinnedAt(Position use) {
        return new BindContext(queries, resolver, Optional.of(at(use)), expanding, expansions);
    }

    /** Returns the context for the body of a view or function, which must not be part of itself. */
    public BindContext inside(String definition, Resolver own, Position use) {
        if (expanding.contains(definition) || expanding.size() == MAX_NESTED_DEFINITIONS) {
            throw error(ErrorCode.INVALID_STATEMENT, definition + " is defined in terms of itself, or too deeply", use);
        }
        countExpansion(use);
        List<String> deeper = Lists.append(expanding, definition);
        return new BindContext(queries, own, Optional.of(at(use)), deeper, expansions);
    }

    /** Counts one use of a view, function or alias. Without a limit, a chain in which each uses the one before twice would never finish. */
    public void countExpansion(Position use) {
        if (expansions.incrementAndGet() > MAX_EXPANSIONS) {
            throw error(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement uses views, functions and aliases more than " + MAX_EXPANSIONS + " times",
                    use);
        }
    }

    /** Binds a query that may refer to the names in a frame. */
    public Plan query(Query query, NameFrame frame) {
        return queries.bind(this, frame, query);
    }

    /** Evaluates an expression that reads no column. */
    public Expr.Constant constant(Node node) {
        return evaluate(in(NameFrame.ROOT.enter(Scope.EMPTY)).scalar(node));
    }

    /** Evaluates an expression that reads no column, and converts it implicitly. */
    public Expr.Constant constant(Node node, SqlType type) {
        return evaluate(site(node.position())
                .coerce(in(NameFrame.ROOT.enter(Scope.EMPTY)).scalar(node), type));
    }

    private Expr.Constant evaluate(Expr expr) {
        if (expr instanceof Expr.Constant constant) {
            return constant;
        }
        Plan plan = Plans.oneRow(Assignment.of("VALUE", expr));
        return new Expr.Constant(resolver.evaluate(plan).get(0).get(0), expr.type());
    }

    /** Returns the builder of expressions for a place in the text. */
    public CallSite site(Position position) {
        return Functions.site(environment, at(position));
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
