package dev.firn.sql.spi.syntax;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An expression as written. Operators are calls of functions with names such as {@code +} and {@code IS NULL}. */
public sealed interface Node {
    Position position();

    /** A literal, or the value of a bind parameter or session variable. */
    record Literal(@Nullable Object value, SqlType type, Position position) implements Node {}

    /** A column, an alias or a lambda's parameter, with any qualifiers before it. */
    record ColumnName(Name name, Position position) implements Node {}

    /** {@code $1} or {@code t.$1}. */
    record Positional(Optional<Name> table, int ordinal, Position position) implements Node {}

    /** A function call or an operator. */
    record Call(Name name, List<Node> arguments, Modifiers modifiers, Position position) implements Node {
        public static Call of(String name, Position position, Node... arguments) {
            return new Call(Name.of(name), List.of(arguments), Modifiers.NONE, position);
        }
    }

    /** What may stand in and after the parentheses of an aggregate or window function. */
    record Modifiers(
            boolean distinct, List<Ordering> withinGroup, boolean ignoreNulls, boolean fromLast, Optional<Over> over) {
        public static final Modifiers NONE = new Modifiers(false, List.of(), false, false, Optional.empty());
    }

    /** {@code OVER (...)}. */
    record Over(List<Node> partitionBy, List<Ordering> orderBy, Optional<Frame> frame) {}

    /** {@code ROWS} or {@code RANGE BETWEEN start AND end}. */
    record Frame(boolean rows, Bound start, Bound end) {}

    /**
     * One end of a frame.
     *
     * @param direction -1 for PRECEDING, 0 for CURRENT ROW, 1 for FOLLOWING
     * @param offset absent for UNBOUNDED and CURRENT ROW
     */
    record Bound(int direction, Optional<Node> offset) {}

    /** One key of an ORDER BY, with the default place of NULL already applied. */
    record Ordering(Node key, boolean descending, boolean nullsFirst) {}

    /** CAST, {@code ::} or, when lenient, TRY_CAST. */
    record Cast(Node operand, SqlType type, boolean lenient, Position position) implements Node {}

    /** A query used as a value. */
    record Scalar(Query query, Position position) implements Node {}

    /** {@code EXISTS (query)}. */
    record Exists(Query query, Position position) implements Node {}

    /** {@code operand operator ANY (query)}; The parser rewrites IN and ALL to this form. */
    record Any(Node operand, String operator, Query query, Position position) implements Node {}

    /** {@code (a, b)}. */
    record Tuple(List<Node> items, Position position) implements Node {}

    /** {@code INTERVAL '1 day, 2 hours'}. */
    record Interval(String text, Position position) implements Node {}

    /** {@code x [type] -> body}. */
    record Lambda(List<Parameter> parameters, Node body, Position position) implements Node {}

    /** A parameter of a lambda or of a user's function. */
    record Parameter(String name, SqlType type) {}

    /** {@code name => value}. */
    record Named(String name, Node value, Position position) implements Node {}

    /** The word DEFAULT in INSERT or UPDATE. */
    record Default(Position position) implements Node {}

    /** {@code [t.]* [ILIKE | EXCLUDE] [REPLACE] [RENAME]}. */
    record Star(
            Optional<Name> table,
            Optional<String> like,
            List<Identifier> exclude,
            Map<Identifier, Node> replace,
            Map<Identifier, String> rename,
            Position position)
            implements Node {
        /** Returns a bare {@code *}. */
        public static Star all(Position position) {
            return new Star(Optional.empty(), Optional.empty(), List.of(), Map.of(), Map.of(), position);
        }
    }
}
