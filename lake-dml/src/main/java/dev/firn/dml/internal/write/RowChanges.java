package dev.firn.dml.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.syntax.MergeClause.Action;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionParameter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The rows that an UPDATE or a MERGE changes, computed once: each with an action, the address of the row that it
 * replaces or deletes, and its new values.
 */
final class RowChanges {
    /** In order of precedence, for a row that is chosen twice. */
    private static final List<Action> CODES = List.of(Action.DELETE, Action.UPDATE, Action.INSERT);

    static final Expr.Aggregate ROW_NUMBER = Operations.rowNumber();

    private final TargetTable target;
    private final StatementContext context;
    private final Workspace workspace;
    private final Plan changes;
    private final Column action;
    private final List<Column> address;
    private final List<Column> values;

    /**
     * What was done.
     *
     * @param contested how many rows were chosen for an update and also for another change
     */
    record Applied(Map<Action, Long> counts, long contested) {
        long rows(Action action) {
            return counts.getOrDefault(action, 0L);
        }

        long total() {
            return counts.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    /** The rows hold the target's address, which is NULL for an insert; the action gives a {@link #code}. */
    RowChanges(TargetTable target, Plan rows, Expr action, List<Expr> values, StatementContext context) {
        List<Assignment> columns = new ArrayList<>();
        columns.add(Assignment.of("ACTION", action));
        target.address().forEach(column -> columns.add(Assignment.keep(column)));
        for (int i = 0; i < values.size(); i++) {
            columns.add(new Assignment(target.values().get(i).copy(), values.get(i)));
        }
        target.identity().forEach(id -> columns.add(Assignment.keep(id)));
        Plan plan = new Plan.Project(rows, columns);
        target.decidedBy(plan);

        this.target = target;
        this.context = context;
        this.workspace = context.workspace();
        this.changes = workspace.materialize(plan).scan();
        this.action = changes.output().get(0);
        this.address = changes.output().subList(1, 3);
        this.values = changes.output().subList(3, columns.size());
    }

    static Expr code(Action action) {
        return Exprs.of(CODES.indexOf(action));
    }

    /** Stages the changes. The parameter says whether it is an error if source rows ask for different changes to one row. */
    Applied apply(SessionParameter strictness, Position position) {
        Map<Action, Long> counts = countByAction(changes);
        Plan settled = changes;
        long contested = 0;
        TableWriter writer = target.writer();
        long replacing = counts.getOrDefault(Action.UPDATE, 0L) + counts.getOrDefault(Action.DELETE, 0L);
        if (replacing > 0 && writer.delete(Plans.select(except(Action.INSERT, changes), address)) < replacing) {
            contested = countContested();
            if (contested > 0 && context.session().flag(strictness)) {
                throw ErrorCode.TOO_MANY_ROWS
                        .error("Duplicate row detected during DML action: a row of "
                                + target.table().name() + " matches several source rows")
                        .at(position)
                        .withRemedy("Make the source unique on the join's keys, or set " + strictness + " = FALSE.");
            }
            settled = oneForEachRow();
            counts = countByAction(settled);
        }
        if (counts.containsKey(Action.UPDATE)) {
            writer.update(Plans.select(except(Action.DELETE, settled), values));
        } else if (counts.containsKey(Action.INSERT)) {
            writer.insert(Plans.select(
                    except(Action.DELETE, settled),
                    values.subList(0, target.values().size())));
        }
        writer.stage();
        return new Applied(counts, contested);
    }

    private Plan except(Action unwanted, Plan rows) {
        return Plans.filter(rows, new Expr.Comparison(Expr.Operator.NOT_EQUAL, action.reference(), code(unwanted)));
    }

    /** Counts the rows that are chosen for an update and for any other change. Several deletes of one row are no conflict. */
    private long countContested() {
        Assignment times = Assignment.of("TIMES", Functions.call("COUNT"));
        Assignment last = Assignment.of("LAST", Functions.call("MAX", action.reference()));
        Plan byRow = new Plan.Aggregate(except(Action.INSERT, changes), address, List.of(times, last));
        Expr contested = Exprs.and(
                new Expr.Comparison(Expr.Operator.GREATER, times.column().reference(), Exprs.of(1)),
                Exprs.equal(last.column().reference(), code(Action.UPDATE)));
        return workspace.count(Plans.filter(byRow, contested));
    }

    private Plan oneForEachRow() {
        Assignment rank = Assignment.of(
                "RANK",
                new Expr.Window(ROW_NUMBER, Exprs.references(address), List.of(SortKey.ascending(action.reference()))));
        return Plans.filter(
                new Plan.Window(changes, List.of(rank)),
                Exprs.or(
                        Exprs.equal(rank.column().reference(), Exprs.of(1)),
                        Exprs.equal(action.reference(), code(Action.INSERT))));
    }

    private Map<Action, Long> countByAction(Plan rows) {
        Map<Action, Long> counts = new EnumMap<>(Action.class);
        Plan counted =
                new Plan.Aggregate(rows, List.of(action), List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        for (Row row : workspace.query(counted).toList()) {
            counts.put(CODES.get(Math.toIntExact(integer(row, 0))), integer(row, 1));
        }
        return counts;
    }

    private static long integer(Row row, int index) {
        return (Long) Objects.requireNonNull(row.get(index));
    }
}
