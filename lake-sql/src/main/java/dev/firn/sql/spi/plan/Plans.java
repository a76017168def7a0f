package dev.firn.sql.spi.plan;

import dev.firn.api.Field;
import dev.firn.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds and walks plans. */
public final class Plans {
    /** One row without columns: the input of a SELECT that has no FROM. */
    public static final Plan ONE_ROW = new Plan.Values(List.of(), List.of(List.of()));

    private Plans() {}

    public static Plan empty(List<Column> output) {
        return new Plan.Values(output, List.of());
    }

    /** Returns one row that holds one value. */
    public static Plan oneRow(Assignment value) {
        return new Plan.Project(ONE_ROW, List.of(value));
    }

    /** Returns rows that are in memory as a plan. */
    public static Plan of(List<Field> fields, List<Row> rows) {
        List<Column> output = fields.stream()
                .map(field -> Column.of(field.name(), field.type().widened()))
                .toList();
        List<List<Expr>> cells = new ArrayList<>(rows.size());
        for (Row row : rows) {
            cells.add(IntStream.range(0, output.size())
                    .<Expr>mapToObj(
                            i -> new Expr.Constant(row.get(i), output.get(i).type()))
                    .toList());
        }
        return new Plan.Values(output, cells);
    }

    public static Plan filter(Plan input, Expr condition) {
        return condition.equals(Exprs.TRUE) ? input : new Plan.Filter(input, condition);
    }

    /** Keeps these columns, in this order. */
    public static Plan select(Plan input, List<Column> columns) {
        return input.output().equals(columns)
                ? input
                : new Plan.Project(input, columns.stream().map(Assignment::keep).toList());
    }

    /** Keeps the columns at these ordinals, in this order. */
    public static Plan selectAt(Plan input, List<Integer> ordinals) {
        return select(input, ordinals.stream().map(input.output()::get).toList());
    }

    /** Keeps every column, and appends some. */
    public static Plan extend(Plan input, List<Assignment> more) {
        return more.isEmpty()
                ? input
                : new Plan.Project(
                        input,
                        Stream.concat(input.output().stream().map(Assignment::keep), more.stream())
                                .toList());
    }

    /** Gives the same rows under these columns, by position. */
    public static Plan as(Plan input, List<Column> columns) {
        List<Column> from = input.output();
        return from.equals(columns)
                ? input
                : new Plan.Project(
                        input,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> new Assignment(
                                        columns.get(i), from.get(i).reference()))
                                .toList());
    }

    /** Gives the same rows under new columns. */
    public static Plan renamed(Plan input) {
        return as(input, input.output().stream().map(Column::copy).toList());
    }

    public static Plan distinct(Plan input) {
        return new Plan.Aggregate(input, input.output(), List.of());
    }

    /** Returns the rows of all operands, of which there may be none, under the given columns. */
    public static Plan unionAll(List<Plan> operands, List<Column> output) {
        return switch (operands.size()) {
            case 0 -> empty(output);
            case 1 -> as(operands.get(0), output);
            default -> new Plan.SetOperation(Plan.SetOperator.UNION_ALL, operands, output);
        };
    }

    /** Returns the rows of one or more operands, under new columns like those of the first. */
    public static Plan unionAll(List<Plan> operands) {
        return unionAll(
                operands, operands.get(0).output().stream().map(Column::copy).toList());
    }

    /** Returns the rows of one bag less those of another, under the columns of the first. */
    public static Plan exceptAll(Plan from, Plan less) {
        return new Plan.SetOperation(Plan.SetOperator.EXCEPT_ALL, List.of(from, less), from.output());
    }

    /** Rewrites every operator from the leaves up, inside subqueries too, and a shared plan only once. */
    public static Plan transform(Plan plan, UnaryOperator<Plan> rule) {
        return transform(plan, rule, new HashMap<>());
    }

    private static Plan transform(Plan plan, UnaryOperator<Plan> rule, Map<Plan.Shared, Plan> done) {
        if (plan instanceof Plan.Shared && done.containsKey(plan)) {
            return done.get(plan);
        }
        UnaryOperator<Plan> below = input -> transform(input, rule, done);
        Plan result = rule.apply(plan.with(below, expr -> Exprs.withSubplans(expr, below)));
        if (plan instanceof Plan.Shared shared) {
            done.put(shared, result);
        }
        return result;
    }

    /** Visits every operator, parents first, inside subqueries too. A shared plan's input is entered once. */
    public static void walk(Plan plan, Consumer<Plan> visitor) {
        walk(plan, visitor, new HashSet<>());
    }

    private static void walk(Plan plan, Consumer<Plan> visitor, Set<Plan.Shared> entered) {
        visitor.accept(plan);
        if (plan instanceof Plan.Shared shared && !entered.add(shared)) {
            return;
        }
        for (Plan input : plan.inputs()) {
            walk(input, visitor, entered);
        }
        for (Expr expr : plan.exprs()) {
            for (Plan subplan : Exprs.subplans(expr)) {
                walk(subplan, visitor, entered);
            }
        }
    }

    /** Returns the columns of enclosing queries that a plan refers to. */
    public static Set<Column> outerColumns(Plan plan) {
        Set<Column> outer = new HashSet<>();
        if (!(plan instanceof Plan.Shared)) {
            plan.exprs().forEach(expr -> outer.addAll(Exprs.columns(expr)));
            List<Plan> inputs = plan.inputs();
            inputs.forEach(input -> outer.addAll(outerColumns(input)));
            if (!outer.isEmpty()) {
                inputs.forEach(input -> input.output().forEach(outer::remove));
            }
        }
        return outer;
    }

    /** Returns the least deterministic of a plan's operations. */
    public static Operation.Determinism determinism(Plan plan) {
        List<Expr> exprs = new ArrayList<>();
        walk(plan, each -> exprs.addAll(each.exprs()));
        return Exprs.determinism(new Expr.And(exprs));
    }
}
