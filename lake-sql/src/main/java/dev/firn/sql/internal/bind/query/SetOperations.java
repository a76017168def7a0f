package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.aggregation.Grouping;
import dev.firn.sql.internal.convert.Coercion;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Binds UNION, EXCEPT and INTERSECT. The last two are an anti and a semi join of the distinct left rows. */
final class SetOperations {
    private SetOperations() {}

    static Plan combine(CallSite site, Query.SetOperation operation, List<Plan> bound) {
        boolean union = operation.operator().equals("UNION");
        if (!union && (operation.all() || operation.byName())) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "Only UNION takes ALL and BY NAME");
        }
        List<Plan> aligned = operation.byName() ? byName(site, bound) : bound;
        List<Column> output = commonColumns(site, aligned);
        List<Plan> operands =
                aligned.stream().map(plan -> convert(site, plan, output)).toList();
        if (union) {
            Plan all = Plans.unionAll(operands, output);
            return operation.all() ? all : Grouping.distinct(all);
        }
        Plan.JoinKind kind = operation.operator().equals("EXCEPT") ? Plan.JoinKind.ANTI : Plan.JoinKind.SEMI;
        Plan result = Grouping.distinct(Plans.as(operands.get(0), output));
        for (Plan right : operands.subList(1, operands.size())) {
            List<Column> others = right.output();
            List<Expr> same = IntStream.range(0, output.size())
                    .mapToObj(i -> site.compare(
                            Expr.Operator.NOT_DISTINCT,
                            output.get(i).reference(),
                            others.get(i).reference()))
                    .toList();
            result = new Plan.Join(kind, result, right, Exprs.and(same));
        }
        return result;
    }

    /** Returns new columns with the first operand's names, and types that hold the values of all. */
    static List<Column> commonColumns(CallSite site, List<Plan> operands) {
        List<List<Column>> outputs = operands.stream().map(Plan::output).toList();
        List<Column> first = outputs.get(0);
        for (List<Column> other : outputs) {
            if (other.size() != first.size()) {
                throw site.error(
                        ErrorCode.INVALID_STATEMENT,
                        "The queries of a set operation have " + first.size() + " and " + other.size() + " columns");
            }
        }
        return IntStream.range(0, first.size())
                .mapToObj(i -> {
                    List<Expr> values = outputs.stream()
                            .<Expr>map(each -> each.get(i).reference())
                            .toList();
                    return Column.of(first.get(i).name(), Coercion.common(site, values));
                })
                .toList();
    }

    /** Gives a plan the types of these columns, under new columns. */
    static Plan convert(CallSite site, Plan plan, List<Column> model) {
        List<Assignment> converted = new ArrayList<>();
        for (Column column : plan.output()) {
            SqlType type = model.get(converted.size()).type();
            converted.add(Assignment.of(column.name(), site.cast(column.reference(), type)));
        }
        return new Plan.Project(plan, converted);
    }

    private static List<Plan> byName(CallSite site, List<Plan> operands) {
        List<String> names = operands.stream()
                .flatMap(plan -> plan.output().stream().map(Column::name))
                .distinct()
                .toList();
        List<Plan> aligned = new ArrayList<>();
        for (Plan plan : operands) {
            Map<String, Expr> own = new HashMap<>();
            for (Column column : plan.output()) {
                if (own.put(column.name(), column.reference()) != null) {
                    throw site.error(ErrorCode.AMBIGUOUS_NAME, "Ambiguous column name " + Name.quote(column.name()));
                }
            }
            aligned.add(new Plan.Project(
                    plan,
                    names.stream()
                            .map(name -> Assignment.of(name, own.getOrDefault(name, Exprs.nullOf(SqlType.NULL))))
                            .toList()));
        }
        return aligned;
    }
}
