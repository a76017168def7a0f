package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Binds a function call or an operator. */
final class CallBinder {
    private static final Set<String> TUPLE_OPERATORS = Set.of("=", "<>", "IN");

    private final BindContext context;
    private final NameFrame frame;
    private final ExpressionBinder expressions;

    CallBinder(BindContext context, NameFrame frame) {
        this.context = context;
        this.frame = frame;
        this.expressions = context.in(frame);
    }

    Expr bind(Node.Call call) {
        String name = call.name().last();
        CallSite site = context.site(call.position());
        List<Node> written = call.arguments();
        if (TUPLE_OPERATORS.contains(name) && written.size() > 1 && written.get(0) instanceof Node.Tuple tuple) {
            Expr any = Exprs.or(written.stream()
                    .skip(1)
                    .map(other -> equal(site, tuple, other))
                    .toList());
            return name.equals("<>") ? new Expr.Not(any) : any;
        } else if ((name.equals("+") || name.equals("-")) && written.size() == 2) {
            if (written.get(1) instanceof Node.Interval interval) {
                return Intervals.add(site, expressions.bind(written.get(0)), interval, name.equals("+") ? 1 : -1);
            } else if (name.equals("+") && written.get(0) instanceof Node.Interval interval) {
                return Intervals.add(site, expressions.bind(written.get(1)), interval, 1);
            }
        }
        SqlFunction function = function(call.name()).orElse(null);
        if (function == null) {
            return new RoutineBinder(context, call.position()).call(call, routines(call.name()), expressions);
        }
        if (frame.aliasesFirst() && function.kind() == SqlFunction.Kind.AGGREGATE) {
            // In SELECT SUM(x) AS x ... ORDER BY SUM(x), the inner name is still the column.
            return new CallBinder(context, frame.withAliases(frame.aliases(), false)).bind(call);
        }
        return new Invocation(function, name, site, arguments(call, function), clauses(site, call.modifiers())).bind();
    }

    private Optional<SqlFunction> function(Name name) {
        Optional<SqlFunction> builtIn = name.parts().size() == 1 ? Functions.find(name.last()) : Optional.empty();
        return builtIn.or(() -> context.resolver().function(name));
    }

    private List<Routine> routines(Name name) {
        List<Routine> overloads = context.resolver().routines(name);
        if (overloads.isEmpty() && UnsupportedFunctions.has(name)) {
            throw ErrorCode.UNSUPPORTED
                    .error("Function " + name + " is not supported")
                    .on(name);
        } else if (overloads.isEmpty()) {
            throw ErrorCode.FUNCTION_NOT_FOUND
                    .error("Unknown function " + name)
                    .on(name)
                    .withRemedy(Suggestions.didYouMean(
                            name.last(), Functions.names().stream().sorted().toList()));
        }
        return overloads;
    }

    private Expr equal(CallSite site, Node.Tuple left, Node right) {
        if (!(right instanceof Node.Tuple other)
                || other.items().size() != left.items().size()) {
            throw site.error(ErrorCode.TYPE_MISMATCH, "A list can be compared only with a list of the same length");
        }
        List<Expr> terms = new ArrayList<>();
        for (Node item : left.items()) {
            Expr partner = expressions.bind(other.items().get(terms.size()));
            terms.add(site.compare(Expr.Operator.EQUAL, expressions.bind(item), partner));
        }
        return Exprs.and(terms);
    }

    /** Puts arguments written {@code name => value} in the places that the function declares for those names. */
    private List<Node> inOrder(Node.Call call, SqlFunction function) {
        List<Node> written = call.arguments();
        if (written.stream().noneMatch(Node.Named.class::isInstance)) {
            return written;
        }
        List<String> names = function.parameterNames();
        Map<Integer, Node> placed = new TreeMap<>();
        for (Node argument : written) {
            int index = argument instanceof Node.Named named ? names.indexOf(named.name()) : placed.size();
            Node value = argument instanceof Node.Named named ? named.value() : argument;
            if (index < 0 || index >= written.size() || placed.put(index, value) != null) {
                throw context.error(
                                ErrorCode.INVALID_STATEMENT,
                                "This argument has no place in " + call.name(),
                                argument.position())
                        .withRemedy("It is written " + call.name() + "(" + function.parameters() + ").");
            }
        }
        return List.copyOf(placed.values());
    }

    private List<Invocation.Argument> arguments(Node.Call call, SqlFunction function) {
        String name = call.name().last();
        List<Invocation.Argument> arguments = new ArrayList<>();
        for (Node argument : inOrder(call, function)) {
            if (!(argument instanceof Node.Star star)) {
                arguments.add(new Written(argument));
            } else if (!name.equals("COUNT")
                    || !StarExpansion.isPlain(star)
                    || call.modifiers().distinct()) {
                for (StarExpansion.Item item : StarExpansion.expand(context, star, frame.scope(), expressions)) {
                    if (name.startsWith("OBJECT_CONSTRUCT")) {
                        arguments.add(() -> Exprs.of(item.name()));
                    }
                    arguments.add(item::value);
                }
            }
        }
        return arguments;
    }

    private Invocation.Clauses clauses(CallSite site, Node.Modifiers modifiers) {
        return new Invocation.Clauses(
                modifiers.distinct(),
                modifiers.withinGroup().stream().map(expressions::sortKey).toList(),
                modifiers.ignoreNulls(),
                modifiers.fromLast(),
                modifiers.over().map(over -> OverClauses.bind(site, over, expressions)));
    }

    /** An argument as it was written. */
    private final class Written implements Invocation.Argument {
        private final Node node;

        Written(Node node) {
            this.node = node;
        }

        @Override
        public Expr value() {
            return expressions.bind(node);
        }

        @Override
        public Optional<String> word() {
            return node instanceof Node.ColumnName column
                            && column.name().parts().size() == 1
                    ? Optional.of(column.name().last())
                    : Optional.empty();
        }

        @Override
        public Optional<Expr.Lambda> lambda() {
            if (!(node instanceof Node.Lambda lambda)) {
                return Optional.empty();
            }
            List<Column> parameters = lambda.parameters().stream()
                    .map(parameter -> Column.of(parameter.name(), parameter.type()))
                    .toList();
            Expr body = context.in(frame.enter(Scope.of(parameters))).scalar(lambda.body());
            if (Exprs.hasSubquery(body)) {
                throw ErrorCode.INVALID_STATEMENT.error("A lambda cannot hold a subquery");
            }
            return Optional.of(new Expr.Lambda(parameters, body));
        }
    }
}
