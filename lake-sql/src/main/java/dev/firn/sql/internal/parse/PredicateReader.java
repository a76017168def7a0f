package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.ExpressionReader.call;

import dev.firn.api.Position;
import dev.firn.api.spi.Lists;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads what follows an operand to make a condition of it. */
final class PredicateReader {
    private static final Map<String, String> OPPOSITE =
            Map.of("=", "<>", "<>", "=", "<", ">=", ">=", "<", ">", "<=", "<=", ">");

    private final ExpressionReader expressions;

    PredicateReader(ExpressionReader expressions) {
        this.expressions = expressions;
    }

    Node apply(Node operand, SqlParser.PredicateContext predicate) {
        Position at = Tokens.position(predicate);
        if (predicate instanceof SqlParser.ComparisonContext comparison) {
            return Node.Call.of(symbol(comparison.operator), at, operand, expressions.visit(comparison.value()));
        } else if (predicate instanceof SqlParser.QuantifiedContext quantified) {
            return quantified(operand, quantified, at);
        } else if (predicate instanceof SqlParser.BetweenContext between) {
            Node low = expressions.visit(between.value(0));
            return not(between.not, Node.Call.of("BETWEEN", at, operand, low, expressions.visit(between.value(1))));
        } else if (predicate instanceof SqlParser.InContext in) {
            return not(in.not, in(operand, in, at));
        } else if (predicate instanceof SqlParser.LikeContext like) {
            return not(like.not, like(like.operator, operand, expressions.visit(like.value()), like.escape));
        } else if (predicate instanceof SqlParser.LikeAnyContext like) {
            List<Node> tests = expressions.list(like.exprs()).stream()
                    .map(pattern -> like(like.operator, operand, pattern, like.escape))
                    .toList();
            return not(like.not, call(Tokens.is(like.quantifier, "ANY") ? "OR" : "AND", tests, at));
        }
        SqlParser.IsContext is = (SqlParser.IsContext) predicate;
        if (is.value() == null) {
            return not(is.not, Node.Call.of("IS NULL", at, operand));
        }
        Node same = Node.Call.of("EQUAL_NULL", at, operand, expressions.visit(is.value()));
        return is.not == null ? Node.Call.of("NOT", at, same) : same;
    }

    private Node quantified(Node operand, SqlParser.QuantifiedContext predicate, Position at) {
        String operator = symbol(predicate.operator);
        Query query = expressions.queries().query(predicate.query());
        return Tokens.is(predicate.quantifier, "ALL")
                ? Node.Call.of(
                        "NOT", at, new Node.Any(operand, Objects.requireNonNull(OPPOSITE.get(operator)), query, at))
                : new Node.Any(operand, operator, query, at);
    }

    private Node in(Node operand, SqlParser.InContext in, Position at) {
        if (in.query() != null) {
            return new Node.Any(operand, "=", expressions.queries().query(in.query()), at);
        }
        return call("IN", Lists.prepend(operand, expressions.list(in.exprs())), at);
    }

    private Node like(Token operator, Node subject, Node pattern, SqlParser.@Nullable ConstantContext escape) {
        List<Node> arguments = new ArrayList<>(List.of(subject, pattern));
        expressions.optional(escape).ifPresent(arguments::add);
        return call(TokenValues.upper(operator), arguments, Tokens.position(operator));
    }

    private static String symbol(SqlParser.ComparatorContext comparator) {
        return comparator.getText().replace("!=", "<>");
    }

    private static Node not(@Nullable Token not, Node condition) {
        return not == null ? condition : Node.Call.of("NOT", Tokens.position(not), condition);
    }
}
