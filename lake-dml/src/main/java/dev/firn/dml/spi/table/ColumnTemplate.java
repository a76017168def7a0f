package dev.firn.dml.spi.table;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.util.List;

/** USING TEMPLATE, whose value is an array with an object for each column, as the rows of INFER_SCHEMA are. */
public final class ColumnTemplate {
    private ColumnTemplate() {}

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
}
