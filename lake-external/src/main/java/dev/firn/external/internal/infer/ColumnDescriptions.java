package dev.firn.external.internal.infer;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.dml.spi.table.ColumnTemplate;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** GENERATE_COLUMN_DESCRIPTION, and the columns of an external table that is created USING TEMPLATE. */
public final class ColumnDescriptions {
    static final SqlFunction FUNCTION = SqlFunction.scalar(
            "GENERATE_COLUMN_DESCRIPTION(columns, kind)",
            "The column list of a table, an external table or a view, from the rows of INFER_SCHEMA.",
            call -> call.java(SqlType.VARCHAR, ColumnDescriptions::describe, call.as(0, SqlType.ARRAY), call.text(1)));
    private static final Pattern FIELD = Pattern.compile("^\\$(\\d+)(?=::)");

    private ColumnDescriptions() {}

    private static String describe(Arguments arguments) {
        String kind = arguments.text(1).toLowerCase(Locale.ROOT);
        Function<Object, String> tail = switch (kind) {
            case "table" ->
                column -> " " + member(column, "TYPE")
                        + (Boolean.FALSE.equals(((Map<?, ?>) column).get("NULLABLE")) ? " NOT NULL" : "");
            case "external_table" -> column -> " " + member(column, "TYPE") + " AS (" + expression(column) + ")";
            case "view" -> column -> "";
            default ->
                throw ErrorCode.INVALID_ARGUMENT.error(
                        "GENERATE_COLUMN_DESCRIPTION takes 'table', 'external_table' or 'view'");
        };
        return ((List<?>) Json.tree(arguments.text(0)))
                .stream()
                        .map(column -> TypeNames.quoted(member(column, "COLUMN_NAME")) + tail.apply(column))
                        .collect(Collectors.joining(",\n"));
    }

    /** Returns the columns that the value of USING TEMPLATE describes. */
    public static List<ColumnSpec> ofTemplate(Node template, StatementContext context) {
        return ColumnTemplate.elements(template, context).stream()
                .map(column -> ColumnSpec.exactly(member(column, "COLUMN_NAME"))
                        .type(Parser.type(member(column, "TYPE")))
                        .expression(expression(column)))
                .toList();
    }

    /**
     * Returns a described column's expression for an external table, where {@code $1} is the whole record and a
     * delimited field is a member of it.
     */
    private static String expression(Object column) {
        return FIELD.matcher(member(column, "EXPRESSION")).replaceFirst("\\$1:c$1");
    }

    private static String member(Object column, String name) {
        if (column instanceof Map<?, ?> members && members.get(name) instanceof String text && !text.isEmpty()) {
            return text;
        }
        throw ErrorCode.INVALID_ARGUMENT
                .error("Each column must be described by an object with " + name)
                .withRemedy("Use ARRAY_AGG(OBJECT_CONSTRUCT(*)) over INFER_SCHEMA.");
    }
}
