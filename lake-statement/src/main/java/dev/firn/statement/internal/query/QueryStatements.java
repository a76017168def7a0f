package dev.firn.statement.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.internal.function.SqlFunctions;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.explain.Explanation;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** SELECT and EXPLAIN, and the session variables and SQL functions that queries read. */
public final class QueryStatements implements Feature {
    @Override
    public void install(Registry registry) {
        SystemProcedures procedures = new SystemProcedures(registry);
        registry.statement(
                Statement.Select.class,
                procedures::effect,
                (select, context) -> procedures.run(select, context).orElseGet(() -> select(select, context)),
                "SELECT");
        registry.statement(Statement.Select.class, Effect.READ, Explanation::explain, "EXPLAIN");
        registry.statement(Statement.Variables.class, Effect.READ, QueryStatements::set, "SET");
        registry.statement(Statement.Variables.class, Effect.READ, QueryStatements::unset, "UNSET");
        registry.tableFunction("RESULT_SCAN", ResultScan::rows);
        SqlFunctions.install(registry);
    }

    private static Result select(Statement.Select select, StatementContext context) {
        Workspace workspace = context.onWarehouse().workspace();
        Plan plan;
        try {
            plan = context.binder().query(select.query());
        } catch (FirnException e) {
            context.reads().whileBinding(e);
            throw e;
        }
        if (context.isDryRun()) {
            return Result.of(InMemoryRows.of(plan.fields(), List.of()));
        }
        context.reads().onVisibleRows(() -> OutermostCalls.positions(plan));
        return Result.of(workspace.query(plan));
    }

    private static Result set(Statement.Variables set, StatementContext context) {
        List<Expr.Constant> values = set.names().size() > 1
                        && set.values().get(0) instanceof Node.Scalar query
                        && set.values().size() == 1
                ? onlyRow(query, context)
                : set.values().stream().map(context.binder()::constant).toList();
        if (values.size() != set.names().size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("SET has " + set.names().size() + " names and " + values.size() + " values")
                    .at(set.position());
        }
        for (int i = 0; i < values.size(); i++) {
            context.session().variables().put(set.names().get(i).name(), values.get(i));
        }
        return Result.done();
    }

    private static List<Expr.Constant> onlyRow(Node.Scalar query, StatementContext context) {
        Plan plan = context.binder().query(query.query());
        List<Row> rows = context.resolver().evaluate(new Plan.Sort(plan, List.of(), OptionalLong.of(2), 0));
        if (rows.size() > 1) {
            throw ErrorCode.TOO_MANY_ROWS
                    .error("Single-row subquery returns more than one row")
                    .at(query.position());
        }
        List<Column> columns = plan.output();
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new Expr.Constant(
                        rows.isEmpty() ? null : rows.get(0).get(i),
                        columns.get(i).type()))
                .toList();
    }

    private static Result unset(Statement.Variables unset, StatementContext context) {
        unset.names().forEach(variable -> {
            if (context.session().variables().remove(variable.name()) == null) {
                throw ErrorCode.OBJECT_NOT_FOUND
                        .error("Session variable $" + variable.name() + " does not exist")
                        .at(variable.position());
            }
        });
        return Result.done();
    }
}
