package dev.firn.sql.spi.function;

import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * A function, declared once: its entry in the reference page, and how a call becomes operations.
 *
 * @param names the usual name, then any synonyms
 * @param parameters as the reference shows them; they also fix how many arguments a call may have, with {@code [...]}
 *     around what is optional and {@code ...} for any number more
 * @param summary one or two sentences for the reference; empty for an operator, which it does not list
 * @param trino Trino's SQL for the operation that the definition makes under this function's name, if it makes one
 * @param trinoLimit for the reference: which calls a Trino warehouse runs, if only some; otherwise empty
 * @param revision how many releases have changed an answer of the function
 */
public record SqlFunction(
        List<String> names,
        Kind kind,
        String parameters,
        String summary,
        Function<Invocation, Expr> definition,
        Optional<Operation.Translation> trino,
        String trinoLimit,
        int revision) {
    /** Where a function may stand. */
    public enum Kind {
        SCALAR,
        /** Over a group, or with OVER. */
        AGGREGATE,
        /** With OVER only. */
        WINDOW
    }

    public SqlFunction(
            List<String> names, Kind kind, String parameters, String summary, Function<Invocation, Expr> definition) {
        this(names, kind, parameters, summary, definition, Optional.empty(), "", 0);
    }

    /** Declares a scalar function from a usage such as {@code SUBSTR/SUBSTRING(text, start [, length])}. */
    public static SqlFunction scalar(String usage, String summary, Function<Invocation, Expr> definition) {
        return of(Kind.SCALAR, usage, summary, definition);
    }

    public static SqlFunction aggregate(String usage, String summary, Function<Invocation, Expr> definition) {
        return of(Kind.AGGREGATE, usage, summary, definition);
    }

    public static SqlFunction window(String usage, String summary, Function<Invocation, Expr> definition) {
        return of(Kind.WINDOW, usage, summary, definition);
    }

    private static SqlFunction of(Kind kind, String usage, String summary, Function<Invocation, Expr> definition) {
        int open = usage.indexOf('(');
        List<String> names = List.of(usage.substring(0, open).split("(?<=\\w)/"));
        return new SqlFunction(names, kind, usage.substring(open + 1, usage.length() - 1), summary, definition);
    }

    public SqlFunction onTrino(Operation.Translation translation) {
        return new SqlFunction(
                names, kind, parameters, summary, definition, Optional.of(translation), trinoLimit, revision);
    }

    public SqlFunction onTrino(String sql) {
        return onTrino(call -> sql);
    }

    public SqlFunction limitedOnTrino(String limit) {
        return new SqlFunction(names, kind, parameters, summary, definition, trino, limit, revision);
    }

    /**
     * Declares that an answer of the function has changed, so that the dynamic tables and materialized views which call
     * it are computed again. The first correction is revision 1.
     */
    public SqlFunction revised(int number) {
        return new SqlFunction(names, kind, parameters, summary, definition, trino, trinoLimit, number);
    }

    public String name() {
        return names.get(0);
    }

    /** Returns the names of the parameters, as a call spells them. */
    public List<String> parameterNames() {
        return List.of(parameters.toUpperCase(Locale.ROOT).split("\\W+")).stream()
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Tells whether a call may have this many arguments. */
    public boolean accepts(int count) {
        int optional = parameters.indexOf('[');
        return count >= count(optional < 0 ? parameters : parameters.substring(0, optional))
                && (parameters.contains("...") || count <= count(parameters));
    }

    private static long count(String list) {
        return List.of(list.split(",")).stream()
                .filter(part -> part.chars().anyMatch(Character::isLetter))
                .count();
    }
}
