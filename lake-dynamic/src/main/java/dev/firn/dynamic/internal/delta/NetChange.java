package dev.firn.dynamic.internal.delta;

import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Computes a change once, cancels the rows that are on both its sides, and drops a side that is empty. */
public final class NetChange {
    private NetChange() {}

    static Delta of(Delta delta, Workspace workspace) {
        if (!delta.isMixed()) {
            return new Delta(
                    delta.added().flatMap(rows -> stored(rows, workspace)),
                    delta.removed().flatMap(rows -> stored(rows, workspace)));
        }
        Plan signed = delta.signed();
        List<Column> columns = signed.output().subList(0, signed.output().size() - 1);
        Expr sum = new Expr.Aggregate(Operations.SUM, List.of(Delta.sign(signed).reference()), SqlType.BIGINT);
        Assignment weight = Assignment.of("WEIGHT", sum);
        Plan summed = new Plan.Aggregate(signed, columns, List.of(weight));
        return stored(Plans.filter(summed, compare(Expr.Operator.NOT_EQUAL, weight.column(), 0)), workspace)
                .map(weighted -> repeated(weighted, workspace))
                .orElse(Delta.NONE);
    }

    /** Computes rows once, and gives nothing if there are none. */
    static Optional<Plan> stored(Plan plan, Workspace workspace) {
        Materialized rows = workspace.materialize(plan);
        return rows.rowCount() == 0 ? Optional.empty() : Optional.of(Plans.as(rows.scan(), plan.output()));
    }

    /** Gives each row as often as its last column says. That is once, unless the rows are narrow. */
    private static Delta repeated(Plan weighted, Workspace workspace) {
        Column weight = Delta.sign(weighted);
        List<Assignment> extremes = Stream.of("MIN", "MAX")
                .map(name -> Assignment.of(name, Functions.call(name, weight.reference())))
                .toList();
        Row bounds = workspace
                .query(new Plan.Aggregate(weighted, List.of(), extremes))
                .toList()
                .get(0);
        long least = (Long) Objects.requireNonNull(bounds.get(0));
        long greatest = (Long) Objects.requireNonNull(bounds.get(1));
        long most = Math.max(-least, greatest);
        Plan signed = most == 1 ? weighted : Materialized.once(copies(weighted, most), workspace);
        return Delta.ofSigned(signed, greatest > 0, least < 0);
    }

    /**
     * Joins each row to a list of as many numbers as its weight. The lists are made only for the weights that occur, of
     * which n rows have at most the square root of 2n.
     */
    public static Plan copies(Plan weighted, long most) {
        Column weight = Delta.sign(weighted);
        Plan weights = Plans.renamed(Plans.distinct(Plans.select(weighted, List.of(weight))));
        Expr listed = weights.output().get(0).reference();
        Plan.Range numbers = new Plan.Range(Column.of("COPY", SqlType.BIGINT), most);
        Expr size = Functions.cast(Functions.call("ABS", listed), SqlType.BIGINT);
        Plan lists = new Plan.Join(
                Plan.JoinKind.INNER,
                weights,
                numbers,
                new Expr.Comparison(Expr.Operator.LESS, numbers.column().reference(), size));
        Plan rows = new Plan.Join(Plan.JoinKind.INNER, weighted, lists, Exprs.equal(weight.reference(), listed));
        List<Column> columns = weighted.output().subList(0, weighted.output().size() - 1);
        Assignment sign = Assignment.of(
                "SIGN", Exprs.when(compare(Expr.Operator.GREATER, weight, 0), Delta.ADDED, Delta.REMOVED));
        return new Plan.Project(
                rows, Lists.append(columns.stream().map(Assignment::keep).toList(), sign));
    }

    private static Expr compare(Expr.Operator operator, Column column, long value) {
        return new Expr.Comparison(operator, column.reference(), Exprs.of(value));
    }
}
