package dev.firn.sql.spi.resolve;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.Node;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The arguments of a table function. Call {@link #declare} first; then read each by name. */
public final class TableArguments {
    private final List<Node> written;
    private final Position position;
    private final BiFunction<Node, SqlType, Expr.Constant> evaluator;
    private final Map<String, Node> byName = new HashMap<>();
    private final List<String> declared = new ArrayList<>();

    public TableArguments(List<Node> written, Position position, BiFunction<Node, SqlType, Expr.Constant> evaluator) {
        this.written = written;
        this.position = position;
        this.evaluator = evaluator;
    }

    /** Names the function's parameters in order, and refuses any argument that is not among them. */
    public TableArguments declare(String... parameters) {
        declared.addAll(List.of(parameters));
        for (int i = 0; i < written.size(); i++) {
            Node argument = written.get(i);
            String name =
                    argument instanceof Node.Named named ? named.name() : i < parameters.length ? parameters[i] : "";
            if (!declared.contains(name)) {
                throw ErrorCode.INVALID_STATEMENT
                        .error(name.isEmpty() ? "Too many arguments" : "Unknown argument " + name)
                        .at(argument.position())
                        .withRemedy(Suggestions.didYouMean(name, declared));
            }
            if (byName.put(name, argument instanceof Node.Named named ? named.value() : argument) != null) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("Argument " + name + " is given twice")
                        .at(argument.position());
            }
        }
        return this;
    }

    /** Returns an argument as it was written. */
    public Optional<Node> syntax(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Returns an argument that must be there, as it was written. */
    public Node required(String name) {
        return syntax(name)
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("Argument " + name + " is required")
                        .at(position));
    }

    /** Returns the value of a constant argument that must be there and cannot be NULL. */
    public <T> T required(String name, SqlType type, Class<T> javaClass) {
        Position where = required(name).position();
        return value(name, type, javaClass)
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT
                        .error("Argument " + name + " cannot be NULL")
                        .at(where));
    }

    /** Returns the value of a constant argument, converted to a type; nothing when it is absent or NULL. */
    public <T> Optional<T> value(String name, SqlType type, Class<T> javaClass) {
        return syntax(name).map(node -> evaluator.apply(node, type).value()).map(javaClass::cast);
    }

    public Optional<String> text(String name) {
        return value(name, SqlType.VARCHAR, String.class);
    }

    public Optional<Instant> instant(String name) {
        return value(name, SqlType.TIMESTAMP_LTZ, OffsetDateTime.class).map(OffsetDateTime::toInstant);
    }
}
