package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.PartitionTerm.Transform;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.text.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/**
 * CLUSTER BY. Iceberg sorts by a column or by a transform of one, so a key is a column, or an expression that orders rows
 * as a transform does.
 */
public final class Clustering {
    private static final Map<String, Transform> UNITS =
            Map.of("YEAR", Transform.YEAR, "MONTH", Transform.MONTH, "DAY", Transform.DAY, "HOUR", Transform.HOUR);

    private Clustering() {}

    static PartitionTerm term(Fragment<Node> key) {
        return term(key.syntax())
                .orElseThrow(() -> ErrorCode.UNSUPPORTED
                        .error("CLUSTER BY " + key.text() + " is not supported")
                        .at(key.syntax().position())
                        .withRemedy("Write a column, or TO_DATE(c), YEAR(c), DATE_TRUNC('unit', c) or LEFT(c, n)."));
    }

    private static Optional<PartitionTerm> term(Node node) {
        if (node instanceof Node.Cast cast && cast.type().equals(SqlType.DATE)) {
            return of(Transform.DAY, cast.operand(), 0);
        } else if (!(node instanceof Node.Call call)) {
            return of(Transform.IDENTITY, node, 0);
        } else {
            return call.modifiers().equals(Node.Modifiers.NONE)
                    ? call(call.name().toString(), call.arguments())
                    : Optional.empty();
        }
    }

    private static Optional<PartitionTerm> call(String name, List<Node> arguments) {
        return switch (name + "/" + arguments.size()) {
            case "TO_DATE/1", "DATE/1" -> of(Transform.DAY, arguments.get(0), 0);
            case "YEAR/1" -> of(Transform.YEAR, arguments.get(0), 0);
            case "DATE_TRUNC/2" -> unit(arguments.get(0)).flatMap(unit -> of(unit, arguments.get(1), 0));
            case "LEFT/2" -> prefix(arguments.get(0), arguments.get(1));
            case "SUBSTR/3", "SUBSTRING/3" ->
                LayoutOptions.size(arguments.get(1))
                        .filter(start -> start == 1)
                        .flatMap(start -> prefix(arguments.get(0), arguments.get(2)));
            default -> Optional.empty();
        };
    }

    private static Optional<Transform> unit(Node node) {
        Optional<String> word = node instanceof Node.Literal literal && literal.value() instanceof String text
                ? Optional.of(text)
                : LayoutOptions.column(node);
        return word.map(text -> UNITS.get(text.toUpperCase(Locale.ROOT)));
    }

    private static Optional<PartitionTerm> prefix(Node column, Node length) {
        return LayoutOptions.size(length).flatMap(width -> of(Transform.TRUNCATE, column, width));
    }

    private static Optional<PartitionTerm> of(Transform transform, Node column, int argument) {
        return LayoutOptions.column(column).map(name -> new PartitionTerm(transform, name, argument));
    }

    /** Returns a table's keys as CLUSTER BY takes them, without the parentheses; empty if it has none. */
    public static String text(TableMetadata metadata) {
        return new TablePartitioning(metadata)
                .sorting().stream().map(Clustering::text).collect(Collectors.joining(", "));
    }

    private static String text(PartitionTerm term) {
        String column = Spelling.name(term.column());
        return switch (term.transform()) {
            case IDENTITY -> column;
            case DAY -> "TO_DATE(" + column + ")";
            case YEAR, MONTH, HOUR -> "DATE_TRUNC('" + term.transform() + "', " + column + ")";
            case TRUNCATE -> "LEFT(" + column + ", " + term.argument() + ")";
            case BUCKET -> "BUCKET(" + term.argument() + ", " + column + ")";
        };
    }
}
