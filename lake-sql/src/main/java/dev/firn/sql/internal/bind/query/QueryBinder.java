package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Binds a query of any form, inside a frame. */
public final class QueryBinder {
    private final BindContext context;
    private final NameFrame frame;

    public QueryBinder(BindContext context, NameFrame frame) {
        this.context = context;
        this.frame = frame;
    }

    public Plan bind(Query query) {
        if (query instanceof Query.Select select) {
            return new SelectBinder(context, frame, select).bind(List.of()).plan();
        } else if (query instanceof Query.Values values) {
            return values(values);
        } else if (query instanceof Query.SetOperation operation) {
            List<Plan> operands = operation.operands().stream().map(this::bind).toList();
            return SetOperations.combine(context.site(operation.position()), operation, operands);
        } else if (query instanceof Query.Ordered ordered) {
            return ordered(ordered);
        }
        Query.With with = (Query.With) query;
        return new QueryBinder(context, CommonTables.define(context, frame, with.tables())).bind(with.body());
    }

    private Plan values(Query.Values values) {
        ExpressionBinder expressions = context.in(frame);
        int width = values.rows().get(0).size();
        List<List<Expr>> rows = new ArrayList<>();
        for (List<Node> row : values.rows()) {
            if (row.size() != width) {
                throw context.error(
                        ErrorCode.INVALID_STATEMENT,
                        "This row of VALUES has " + row.size() + " values, and the first has " + width,
                        row.get(0).position());
            }
            rows.add(new ArrayList<>(row.stream().map(expressions::scalar).toList()));
        }
        CallSite site = context.site(values.position());
        List<Column> output = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            int index = i;
            List<Expr> cells =
                    site.unify(rows.stream().map(row -> row.get(index)).toList());
            for (int row = 0; row < rows.size(); row++) {
                rows.get(row).set(i, cells.get(row));
            }
            output.add(Column.of("COLUMN" + (i + 1), cells.get(0).type()));
        }
        return new Plan.Values(output, rows);
    }

    private Plan ordered(Query.Ordered ordered) {
        SelectBinder block = ordered.body() instanceof Query.Select select
                ? new SelectBinder(context, frame, select)
                : everything(bind(ordered.body()), ordered.position());
        SelectBinder.Unsorted rows = block.bind(ordered.orderBy());
        Plan sorted = new Plan.Sort(
                rows.plan(),
                rows.keys(),
                count(ordered.limit()),
                count(ordered.offset()).orElse(0));
        return Plans.select(sorted, rows.visible());
    }

    private SelectBinder everything(Plan plan, Position position) {

        Query.Select select = new Query.Select(
                false,
                List.of(new Query.Item(Node.Star.all(position), Optional.empty(), "*")),
                List.of(),
                Optional.empty(),
                Query.GroupBy.NONE,
                Optional.empty(),
                Optional.empty(),
                position);
        return new SelectBinder(context, frame, select, new BoundFrom(plan, Scope.of(plan.output())));
    }

    /** Evaluates a LIMIT or an OFFSET. NULL and the empty string mean that there is none. */
    private OptionalLong count(Optional<Node> clause) {
        Node node = clause.orElse(null);
        Object written = node == null ? null : context.constant(node).value();
        if (node == null || written == null || written.equals("")) {
            return OptionalLong.empty();
        }
        if (!(context.constant(node, SqlType.BIGINT).value() instanceof Long count) || count < 0) {
            throw context.error(ErrorCode.INVALID_STATEMENT, "A row count cannot be negative", node.position());
        }
        return OptionalLong.of(count);
    }
}
