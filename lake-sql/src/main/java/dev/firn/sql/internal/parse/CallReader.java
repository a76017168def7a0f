package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Node;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a call, and the clauses after them. */
final class CallReader {
    private final ExpressionReader expressions;

    CallReader(ExpressionReader expressions) {
        this.expressions = expressions;
    }

    Node call(Name name, SqlParser.CallContext call, Position position) {
        Node.Modifiers modifiers = new Node.Modifiers(
                call.distinct != null,
                orderings(call.orderings()),
                Stream.of(call.inner, call.outer).anyMatch(nulls -> nulls != null && nulls.ignore != null),
                call.from != null && Tokens.is(call.from, "LAST"),
                Optional.ofNullable(call.over()).map(this::over));
        return new Node.Call(name, arguments(call.arguments()), modifiers, position);
    }

    List<Node> arguments(SqlParser.@Nullable ArgumentsContext arguments) {
        return arguments == null
                ? List.of()
                : arguments.argument().stream().map(this::argument).toList();
    }

    private Node argument(SqlParser.ArgumentContext argument) {
        if (argument instanceof SqlParser.NamedArgumentContext named) {
            String name = TokenValues.identifier(named.identifier()).name();
            return new Node.Named(name, expressions.visit(named.expr()), position(named));
        } else if (argument instanceof SqlParser.LambdaContext lambda) {
            List<Node.Parameter> parameters = lambda.lambdaParameter().stream()
                    .map(each -> new Node.Parameter(
                            TokenValues.identifier(each.identifier()).name(),
                            each.type() == null ? SqlType.VARIANT : TypeReader.type(each.type(), false)))
                    .toList();
            return new Node.Lambda(parameters, expressions.visit(lambda.expr()), position(lambda));
        }
        return expressions.visit(argument.getChild(0));
    }

    List<Node.Ordering> orderings(SqlParser.@Nullable OrderingsContext orderings) {
        return orderings == null
                ? List.of()
                : orderings.ordering().stream()
                        .map(each -> ordering(expressions.visit(each.expr()), each.direction()))
                        .toList();
    }

    /** Reads one ORDER BY key. NULL is the largest value unless the key says where it goes. */
    static Node.Ordering ordering(Node key, SqlParser.DirectionContext direction) {
        boolean descending = direction.descending != null;
        return new Node.Ordering(
                key, descending, direction.nulls == null ? descending : Tokens.is(direction.nulls, "FIRST"));
    }

    private Node.Over over(SqlParser.OverContext over) {
        Optional<Node.Frame> frame = Optional.ofNullable(over.unit)
                .map(unit -> new Node.Frame(
                        Tokens.is(unit, "ROWS"),
                        bound(over.bound(0)),
                        over.bound().size() == 2 ? bound(over.bound(1)) : new Node.Bound(0, Optional.empty())));
        return new Node.Over(expressions.list(over.exprs()), orderings(over.orderings()), frame);
    }

    private Node.Bound bound(SqlParser.BoundContext bound) {
        int direction = bound.side == null ? 0 : Tokens.is(bound.side, "PRECEDING") ? -1 : 1;
        return new Node.Bound(direction, expressions.optional(bound.primary()));
    }
}
