package dev.firn.dml.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.dml.ColumnTransform;
import dev.firn.dml.ColumnTransform.Kind;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.text.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Reads and writes the terms of PARTITION BY and the keys of CLUSTER BY. Iceberg sorts by a column or by a transform of one, so
 * a key is a column, or an expression that orders rows as a transform does.
 */
final class TransformSql {
    private static final Map<String, Kind> UNITS =
            Map.of("YEAR", Kind.YEAR, "MONTH", Kind.MONTH, "DAY", Kind.DAY, "HOUR", Kind.HOUR);

    private TransformSql() {}

    static ColumnTransform partitionTerm(Fragment<Node> term) {
        return (term.syntax() instanceof Node.Call call ? partitionCall(call) : of(Kind.IDENTITY, term.syntax(), 0))
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("A table cannot be partitioned by " + term.text())
                        .at(term.syntax().position())
                        .withRemedy("Write a column, BUCKET(n, column), TRUNCATE(width, column),"
                                + " or YEAR, MONTH, DAY or HOUR of a column."));
    }

    private static Optional<ColumnTransform> partitionCall(Node.Call call) {
        List<Node> arguments = call.arguments();
        return switch (signature(call)) {
            case "BUCKET/2", "TRUNCATE/2" ->
                sized(Kind.valueOf(call.name().last()), arguments.get(1), arguments.get(0));
            case "IDENTITY/1", "YEAR/1", "MONTH/1", "DAY/1", "HOUR/1" ->
                of(Kind.valueOf(call.name().last()), arguments.get(0), 0);
            default -> Optional.empty();
        };
    }

    static ColumnTransform clusteringKey(Fragment<Node> key) {
        return clusteringKey(key.syntax())
                .orElseThrow(() -> unsupportedKey(key.text()).at(key.syntax().position()));
    }

    static FirnException unsupportedKey(String key) {
        return ErrorCode.UNSUPPORTED
                .error("CLUSTER BY " + key + " is not supported")
                .withRemedy("Write a column, or TO_DATE(c), YEAR(c), DATE_TRUNC('unit', c) or LEFT(c, n).");
    }

    private static Optional<ColumnTransform> clusteringKey(Node node) {
        if (node instanceof Node.Cast cast && cast.type().equals(SqlType.DATE)) {
            return of(Kind.DAY, cast.operand(), 0);
        }
        return node instanceof Node.Call call ? clusteringCall(call) : of(Kind.IDENTITY, node, 0);
    }

    private static Optional<ColumnTransform> clusteringCall(Node.Call call) {
        List<Node> arguments = call.arguments();
        return switch (signature(call)) {
            case "TO_DATE/1", "DATE/1" -> of(Kind.DAY, arguments.get(0), 0);
            case "YEAR/1" -> of(Kind.YEAR, arguments.get(0), 0);
            case "DATE_TRUNC/2" -> unit(arguments.get(0)).flatMap(unit -> of(unit, arguments.get(1), 0));
            case "LEFT/2" -> sized(Kind.TRUNCATE, arguments.get(0), arguments.get(1));
            case "SUBSTR/3", "SUBSTRING/3" ->
                size(arguments.get(1))
                        .filter(start -> start == 1)
                        .flatMap(start -> sized(Kind.TRUNCATE, arguments.get(0), arguments.get(2)));
            default -> Optional.empty();
        };
    }

    /** Returns the function's name and number of arguments; the empty string if the call has DISTINCT or the like. */
    private static String signature(Node.Call call) {
        return call.modifiers().equals(Node.Modifiers.NONE)
                ? call.name() + "/" + call.arguments().size()
                : "";
    }

    private static Optional<Kind> unit(Node node) {
        Optional<String> word = node instanceof Node.Literal literal && literal.value() instanceof String text
                ? Optional.of(text)
                : column(node);
        return word.map(text -> UNITS.get(text.toUpperCase(Locale.ROOT)));
    }

    private static Optional<ColumnTransform> sized(Kind kind, Node column, Node size) {
        return size(size).flatMap(number -> of(kind, column, number));
    }

    private static Optional<ColumnTransform> of(Kind kind, Node column, int argument) {
        return column(column).map(name -> new ColumnTransform(kind, name, argument));
    }

    private static Optional<Integer> size(Node node) {
        return node instanceof Node.Literal literal
                        && literal.value() instanceof Long size
                        && size > 0
                        && size <= Integer.MAX_VALUE
                ? Optional.of(size.intValue())
                : Optional.empty();
    }

    private static Optional<String> column(Node node) {
        return node instanceof Node.ColumnName column && column.name().parts().size() == 1
                ? Optional.of(column.name().last())
                : Optional.empty();
    }

    /** Returns the terms as PARTITION BY takes them, without the parentheses. */
    static String partitionText(List<ColumnTransform> terms) {
        return terms.stream().map(TransformSql::partitionText).collect(Collectors.joining(", "));
    }

    private static String partitionText(ColumnTransform term) {
        String column = Spelling.name(term.column());
        return term.kind() == Kind.IDENTITY
                ? column
                : term.kind() + "(" + (term.argument() == 0 ? "" : term.argument() + ", ") + column + ")";
    }

    /** Returns the keys as CLUSTER BY takes them, without the parentheses. */
    static String clusteringText(List<ColumnTransform> keys) {
        return keys.stream().map(TransformSql::clusteringText).collect(Collectors.joining(", "));
    }

    private static String clusteringText(ColumnTransform key) {
        String column = Spelling.name(key.column());
        return switch (key.kind()) {
            case IDENTITY, BUCKET -> partitionText(key);
            case DAY -> "TO_DATE(" + column + ")";
            case YEAR, MONTH, HOUR -> "DATE_TRUNC('" + key.kind() + "', " + column + ")";
            case TRUNCATE -> "LEFT(" + column + ", " + key.argument() + ")";
        };
    }
}
