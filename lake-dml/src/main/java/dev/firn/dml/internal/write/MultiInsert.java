package dev.firn.dml.internal.write;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** INSERT ALL and INSERT FIRST. The query runs once, and each table gets one snapshot however often it is named. */
public final class MultiInsert {
    private final Statement.MultiInsert insert;
    private final StatementContext context;
    private final Plan source;
    private final Scope scope;

    /** By the table's id, in the order of first mention. */
    private final Map<String, Destination> destinations = new LinkedHashMap<>();

    /** The rows that one INTO clause takes, and the values that it makes of each. */
    private record Part(Expr taken, List<Expr> values) {}

    private record Destination(TargetTable target, List<Part> parts) {}

    private MultiInsert(Statement.MultiInsert insert, StatementContext context) {
        this.insert = insert;
        this.context = context;
        Plan query = context.binder().query(insert.source());
        this.source = Plans.renamed(query);
        this.scope = Scope.of(source.output());
    }

    public static Result execute(Statement.MultiInsert insert, StatementContext context) {
        return new MultiInsert(insert, context).run();
    }

    private Result run() {
        List<Assignment> decisions = new ArrayList<>();
        List<Expr> taken = decide(decisions);
        for (int i = 0; i < taken.size(); i++) {
            route(insert.branches().get(i).targets(), taken.get(i));
        }
        route(insert.otherwise(), new Expr.Not(Exprs.or(taken)));

        destinations
                .values()
                .forEach(each -> context.transaction()
                        .tables()
                        .checkWritable(each.target().table()));
        return context.unlessDryRun(() -> write(Plans.extend(source, decisions)));
    }

    private Result write(Plan decided) {
        Materialized held = context.workspace().materialize(decided);
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Destination destination : destinations.values()) {
            counts.put(label(destination.target().table().name()), write(destination, held, decided.output()));
        }
        return Result.counts(
                counts, counts.values().stream().mapToLong(Long::longValue).sum());
    }

    /** Adds the columns that say where a row goes, and returns for each branch a test of them that is never NULL. */
    private List<Expr> decide(List<Assignment> decisions) {
        List<Expr> conditions = insert.branches().stream()
                .map(branch -> context.binder().condition(branch.condition(), scope))
                .toList();
        if (!insert.first()) {
            conditions.forEach(
                    condition -> decisions.add(Assignment.of("TAKEN", Exprs.notDistinct(condition, Exprs.TRUE))));
            return decisions.stream()
                    .<Expr>map(decision -> decision.column().reference())
                    .toList();
        }
        List<Expr> numbers =
                IntStream.range(0, conditions.size()).<Expr>mapToObj(Exprs::of).toList();
        Assignment first = Assignment.of("BRANCH", new Expr.Case(conditions, numbers, Exprs.of(-1), SqlType.BIGINT));
        decisions.add(first);
        return numbers.stream()
                .map(number -> Exprs.equal(first.column().reference(), number))
                .toList();
    }

    private void route(List<Statement.Into> clauses, Expr taken) {
        for (Statement.Into into : clauses) {
            TargetTable named = TargetTable.named(into.table(), context);
            Destination destination = destinations.computeIfAbsent(
                    named.table().owner().id(), id -> new Destination(named, new ArrayList<>()));
            TargetTable target = destination.target();
            List<Integer> ordinals = target.ordinals(into.columns());
            Position position = into.table().position();
            destination
                    .parts()
                    .add(new Part(
                            taken,
                            into.values().isEmpty()
                                    ? target.complete(source, ordinals, position)
                                            .exprs()
                                    : new ClauseBinder(target, context)
                                            .inserted(ordinals, into.values(), scope, position)));
        }
    }

    private long write(Destination destination, Materialized held, List<Column> columns) {
        TargetTable target = destination.target();
        List<Plan> parts = new ArrayList<>();
        for (Part part : destination.parts()) {
            parts.add(new Plan.Project(
                    Plans.filter(Plans.as(held.scan(), columns), part.taken()),
                    IntStream.range(0, part.values().size())
                            .mapToObj(i -> new Assignment(
                                    target.values().get(i).copy(), part.values().get(i)))
                            .toList()));
        }
        TableWriter writer = target.writer();
        long inserted = writer.insert(
                Plans.unionAll(parts, target.values().stream().map(Column::copy).toList()));
        if (insert.overwrite()) {
            writer.deleteAll();
        }
        writer.stage();
        return inserted;
    }

    private String label(Name table) {
        if (destinations.size() == 1) {
            return RowCounts.INSERTED;
        }
        long namesakes = destinations.values().stream()
                .filter(other -> other.target().table().name().last().equals(table.last()))
                .count();
        return RowCounts.INSERTED + " into " + (namesakes == 1 ? table.last() : table.toString());
    }
}
