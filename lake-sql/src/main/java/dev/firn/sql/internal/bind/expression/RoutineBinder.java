package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Coercion;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.syntax.Node;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Binds a call of a user's SQL function, by putting its body in its place. */
public final class RoutineBinder {
    private final BindContext context;
    private final CallSite site;

    /** An overload that takes the arguments, which are in its parameters' order. The lowest cost is the best fit. */
    private record Match(Routine routine, List<Expr> arguments, int cost) {}

    public RoutineBinder(BindContext context, Position position) {
        this.context = context;
        this.site = context.site(position);
    }

    Expr call(Node.Call call, List<Routine> overloads, ExpressionBinder expressions) {
        if (!call.modifiers().equals(Node.Modifiers.NONE)) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "Function " + call.name() + " takes nothing but arguments");
        }
        List<Expr> values = call.arguments().stream()
                .map(argument -> expressions.bind(argument instanceof Node.Named named ? named.value() : argument))
                .toList();
        Match best = overloads.stream()
                .flatMap(routine -> match(routine, call.arguments(), values).stream())
                .min(Comparator.comparingInt(Match::cost))
                .orElseThrow(() -> site.error(
                                ErrorCode.TYPE_MISMATCH,
                                "Invalid argument types for '" + call.name() + "': "
                                        + Routine.signature(
                                                values.stream().map(Expr::type).toList()))
                        .withRemedy(overloads.stream()
                                .map(Routine::signature)
                                .collect(Collectors.joining(" or ", "It takes ", "."))));
        return expand(best.routine(), best.arguments());
    }

    private static Optional<Match> match(Routine routine, List<Node> written, List<Expr> values) {
        List<String> names = routine.parameters().stream().map(Field::name).toList();
        Map<Integer, Expr> placed = new TreeMap<>();
        int cost = 0;
        for (int i = 0; i < written.size() && written.size() == names.size(); i++) {
            int index = written.get(i) instanceof Node.Named named ? names.indexOf(named.name()) : i;
            SqlType from = values.get(i).type();
            if (index >= 0
                    && Coercion.isImplicit(from, routine.parameters().get(index).type())) {
                placed.put(index, values.get(i));
                cost += cost(from, routine.parameters().get(index).type());
            }
        }
        return placed.size() == names.size() && written.size() == names.size()
                ? Optional.of(new Match(routine, List.copyOf(placed.values()), cost))
                : Optional.empty();
    }

    private static int cost(SqlType from, SqlType to) {
        if (Routine.family(from).equals(Routine.family(to))) {
            return 0;
        }
        return (from.isNumeric() && to.isNumeric()) || (from.isTemporal() && to.isTemporal()) ? 1 : 2;
    }

    /** Returns the body over these arguments, each of which is evaluated once. */
    public Expr expand(Routine routine, List<Expr> arguments) {
        List<String> names = routine.parameters().stream().map(Field::name).toList();
        List<Expr> converted = IntStream.range(0, names.size())
                .mapToObj(i ->
                        site.cast(arguments.get(i), routine.parameters().get(i).type()))
                .toList();
        BindContext inside = context.inside(routine.name() + routine.signature(), routine.resolver(), site.position());
        Node body = Parser.body(routine.body());
        Expr result = Exprs.let(
                converted,
                values -> inside.in(NameFrame.ROOT.withAliases(
                                name -> Optional.of(names.indexOf(name))
                                        .filter(i -> i >= 0)
                                        .map(values::get),
                                false))
                        .scalar(body));
        if (!Coercion.isImplicit(result.type(), routine.returns())) {
            throw site.error(
                    ErrorCode.TYPE_MISMATCH,
                    "Function " + routine.name() + " returns " + routine.returns() + ", but its body gives "
                            + result.type());
        }
        return site.cast(result, routine.returns());
    }
}
