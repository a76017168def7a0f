package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** USING TEMPLATE, whose value is an array with an object for each column, as the rows of INFER_SCHEMA are. */
public final class Template {
    private Template() {}

    static List<TableColumn> columns(Fragment<Node> template, StatementContext context) {
        return elements(template.syntax(), context).stream()
                .map(element -> column(element, template.syntax()))
                .toList();
    }

    /** Returns the elements of a template, as trees. */
    public static List<?> elements(Node node, StatementContext context) {
        Expr value = context.binder()
                .assign(
                        context.binder().expression(node, Scope.EMPTY),
                        new Field("TEMPLATE", SqlType.ARRAY),
                        node.position());
        Object text = context.workspace()
                .query(Plans.extend(Plans.ONE_ROW, List.of(Assignment.of("TEMPLATE", value))))
                .toList()
                .get(0)
                .get(0);
        return text == null ? List.of() : (List<?>) Json.tree((String) text);
    }

    private static TableColumn column(Object element, Node template) {
        if (element instanceof Map<?, ?> members
                && members.get("COLUMN_NAME") instanceof String name
                && !name.isEmpty()
                && members.get("TYPE") instanceof String type
                && members.get("NULLABLE") instanceof Boolean nullable) {
            return new TableColumn(name, Parser.type(type), nullable, Optional.empty(), "");
        }
        throw ErrorCode.INVALID_STATEMENT
                .error("Each element of a template must be an object with COLUMN_NAME, TYPE and NULLABLE")
                .at(template.position());
    }
}
