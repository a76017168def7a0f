package dev.firn.sql.internal.bind.from;

import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.syntax.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Expands one use of a select alias in a join's condition, which is bound before the select list is. Each large alias
 * that it refers to is computed once, so a chain of aliases that each use the last one twice does not grow
 * exponentially.
 */
public final class AliasExpansion {
    /** The most operations and operands that an alias's value may have and still be repeated at each use. */
    private static final int LARGEST_REPEATED = 60;

    private final BindContext context;
    private final ExpressionBinder expressions;
    private final Map<String, Node> usable;
    private final Map<String, Expr> known = new HashMap<>();
    private final Deque<Assignment> shared = new ArrayDeque<>();

    private AliasExpansion(BindContext context, NameFrame frame, Map<String, Node> aliases) {
        this.context = context;
        this.expressions = context.in(frame.withAliases(this::link, false));
        this.usable = new HashMap<>(aliases);
    }

    /** Returns what the name stands for, if it is one of the aliases. */
    static Optional<Expr> of(BindContext context, NameFrame frame, Map<String, Node> aliases, String name) {
        AliasExpansion expansion = new AliasExpansion(context, frame, aliases);
        return expansion.bind(name).map(expansion::closed);
    }

    /** Binds an alias's definition, inside which the alias itself is not visible. */
    private Optional<Expr> bind(String name) {
        Node definition = usable.remove(name);
        if (definition == null) {
            return Optional.empty();
        }
        context.countExpansion(definition.position());
        Expr value = expressions.scalar(definition);
        usable.put(name, definition);
        return Optional.of(value);
    }

    private Optional<Expr> link(String name) {
        return Optional.ofNullable(known.get(name)).or(() -> bind(name).map(value -> remember(name, value)));
    }

    private Expr remember(String name, Expr value) {
        if (Exprs.hasSubquery(value)) {
            return value;
        }
        Expr use = value;
        if (isLarge(value)) {
            Assignment once = Assignment.of(name, value);
            shared.push(once);
            use = once.column().reference();
        }
        known.put(name, use);
        return use;
    }

    private Expr closed(Expr value) {
        Expr result = value;
        for (Assignment each : shared) {
            result = new Expr.Let(each.column(), each.value(), result);
        }
        return result;
    }

    /** Tells whether an alias's value is too large to be repeated at each use. */
    public static boolean isLarge(Expr value) {
        return size(value) > LARGEST_REPEATED;
    }

    private static int size(Expr expr) {
        return 1 + expr.operands().stream().mapToInt(AliasExpansion::size).sum();
    }
}
