package dev.firn.sql.spi.plan;

import dev.firn.api.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A bag of rows, as a tree of relational operators. The two sides of a join have no column in common: to use one plan
 * twice, give one use {@linkplain Plans#renamed new columns}.
 */
public sealed interface Plan {
    List<Column> output();

    /** Returns the names and types of the output. */
    default List<Field> fields() {
        return output().stream().map(Column::field).toList();
    }

    /** Calls the visitor's method for this kind of operator, and returns its result. */
    <R> R accept(PlanVisitor<R> visitor);

    /** Returns this operator with each direct input, and each of its own expressions, replaced. */
    Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs);

    default List<Plan> inputs() {
        List<Plan> inputs = new ArrayList<>();
        with(
                input -> {
                    inputs.add(input);
                    return input;
                },
                expr -> expr);
        return inputs;
    }

    default List<Expr> exprs() {
        List<Expr> exprs = new ArrayList<>();
        with(input -> input, expr -> {
            exprs.add(expr);
            return expr;
        });
        return exprs;
    }

    private static List<Assignment> map(List<Assignment> assignments, UnaryOperator<Expr> change) {
        List<Assignment> changed = new ArrayList<>(assignments.size());
        for (Assignment each : assignments) {
            Expr value = change.apply(each.value());
            changed.add(value == each.value() ? each : new Assignment(each.column(), value));
        }
        return Collections.unmodifiableList(changed);
    }

    private static List<Column> columns(List<Column> before, List<Assignment> assignments) {
        List<Column> columns = new ArrayList<>(before);
        for (Assignment each : assignments) {
            columns.add(each.column());
        }
        return Collections.unmodifiableList(columns);
    }

    /**
     * Reads a relation.
     *
     * @param ordinals for each output column, its index among the relation's fields
     * @param pruning conditions over the output that the plan above enforces: rows that fail one may be left out
     */
    record Scan(Relation relation, List<Integer> ordinals, List<Column> output, List<Expr> pruning) implements Plan {
        /** Reads every field, hidden ones included. */
        public static Scan of(Relation relation) {
            List<Field> fields = relation.fields();
            return new Scan(
                    relation,
                    IntStream.range(0, fields.size()).boxed().toList(),
                    fields.stream()
                            .map(field -> Column.of(field.name(), field.type().widened()))
                            .toList(),
                    List.of());
        }

        /** Reads the same columns from another relation with the same fields. */
        public Scan withRelation(Relation other) {
            return new Scan(other, ordinals, output, pruning);
        }

        public Scan withPruning(List<Expr> conditions) {
            return new Scan(relation, ordinals, output, conditions);
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return this;
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitScan(this);
        }
    }

    /** Rows that are spelled out; possibly none, and possibly without columns. */
    record Values(List<Column> output, List<List<Expr>> rows) implements Plan {
        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Values(
                    output,
                    rows.stream().map(row -> row.stream().map(exprs).toList()).toList());
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitValues(this);
        }
    }

    /** The integers from 0 up to a count, which is not included. */
    record Range(Column column, long count) implements Plan {
        @Override
        public List<Column> output() {
            return List.of(column);
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return this;
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitRange(this);
        }
    }

    /** Keeps the rows for which the condition is true. */
    record Filter(Plan input, Expr condition) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Filter(inputs.apply(input), exprs.apply(condition));
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitFilter(this);
        }
    }

    /** Computes new rows, each from one input row. */
    record Project(Plan input, List<Assignment> assignments) implements Plan {
        @Override
        public List<Column> output() {
            return columns(List.of(), assignments);
        }

        @Override
        public List<Plan> inputs() {
            return List.of(input);
        }

        @Override
        public List<Expr> exprs() {
            List<Expr> exprs = new ArrayList<>(assignments.size());
            for (Assignment each : assignments) {
                exprs.add(each.value());
            }
            return exprs;
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Project(inputs.apply(input), map(assignments, exprs));
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitProject(this);
        }
    }

    /** The kinds of join. SEMI and ANTI give the left columns only. */
    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        /** A left join to the nearest row: the condition is equalities and, last, one inequality. */
        ASOF
    }

    /** Joins two inputs. When lateral, the right one may refer to the columns of the left. */
    record Join(JoinKind kind, Plan left, Plan right, Expr condition, boolean lateral) implements Plan {
        public Join(JoinKind kind, Plan left, Plan right, Expr condition) {
            this(kind, left, right, condition, false);
        }

        @Override
        public List<Column> output() {
            List<Column> output = new ArrayList<>(left.output());
            if (kind != JoinKind.SEMI && kind != JoinKind.ANTI) {
                output.addAll(right.output());
            }
            return output;
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Join(kind, inputs.apply(left), inputs.apply(right), exprs.apply(condition), lateral);
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitJoin(this);
        }
    }

    /**
     * Groups rows. Without keys it gives one row, even for no input; without aggregates it is DISTINCT.
     *
     * @param keys columns of the input, which pass through
     * @param sets the grouping sets, among the keys; none when all keys form the only set
     */
    record Aggregate(Plan input, List<Column> keys, List<List<Column>> sets, List<Assignment> aggregates)
            implements Plan {
        public Aggregate(Plan input, List<Column> keys, List<Assignment> aggregates) {
            this(input, keys, List.of(), aggregates);
        }

        @Override
        public List<Column> output() {
            return columns(keys, aggregates);
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Aggregate(inputs.apply(input), keys, sets, map(aggregates, exprs));
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitAggregate(this);
        }
    }

    /** Appends the values of window functions to each row. */
    record Window(Plan input, List<Assignment> functions) implements Plan {
        @Override
        public List<Column> output() {
            return columns(input.output(), functions);
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Window(inputs.apply(input), map(functions, exprs));
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitWindow(this);
        }
    }

    /**
     * Repeats each row once for each element of a list, as FLATTEN does.
     *
     * @param lists one or more operations that give native lists of the warehouse, typed as their elements; they are
     *     walked side by side, and none is longer than the first
     * @param outer whether a row whose lists are empty stays, with NULL for each
     */
    record Unnest(Plan input, List<Assignment> lists, boolean outer) implements Plan {
        @Override
        public List<Column> output() {
            return columns(input.output(), lists);
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Unnest(inputs.apply(input), map(lists, exprs), outer);
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitUnnest(this);
        }
    }

    /** The set operators, all on bags: DISTINCT is an aggregation of its own. NULL equals NULL. */
    enum SetOperator {
        UNION_ALL,
        EXCEPT_ALL,
        INTERSECT_ALL
    }

    /** Combines inputs by position, from left to right. Their types match the output's. */
    record SetOperation(SetOperator operator, List<Plan> operands, List<Column> output) implements Plan {
        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new SetOperation(operator, operands.stream().map(inputs).toList(), output);
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitSetOperation(this);
        }
    }

    /** Orders rows, and takes a slice. The order lasts through projections above it, and no further. */
    record Sort(Plan input, List<SortKey> keys, OptionalLong limit, long offset) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            List<SortKey> changed = keys.stream()
                    .map(key -> key.withKey(exprs.apply(key.key())))
                    .toList();
            return new Sort(inputs.apply(input), changed, limit, offset);
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitSort(this);
        }
    }

    /**
     * A recursive WITH: the anchor's rows, and then the step's rows over the {@link LastRows}, repeated until the step
     * finds none.
     */
    record Recursion(Plan anchor, Plan step, List<Column> output) implements Plan {
        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Recursion(inputs.apply(anchor), inputs.apply(step), output);
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitRecursion(this);
        }
    }

    /** Inside the step of the {@link Recursion} with this output: the rows that its previous round found. */
    record LastRows(List<Column> output) implements Plan {
        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return this;
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitLastRows(this);
        }
    }

    /**
     * A plan that several parents read, computed once. It is compared by identity, which keeps walks over the tree
     * linear; rewrite it through {@link Plans#transform}. It refers to no enclosing query.
     */
    final class Shared implements Plan {
        private final Plan input;
        private final List<Column> output;

        public Shared(Plan input) {
            this.input = input;
            this.output = input.output();
        }

        public Plan input() {
            return input;
        }

        @Override
        public List<Column> output() {
            return output;
        }

        @Override
        public Plan with(UnaryOperator<Plan> inputs, UnaryOperator<Expr> exprs) {
            return new Shared(inputs.apply(input));
        }

        @Override
        public <R> R accept(PlanVisitor<R> visitor) {
            return visitor.visitShared(this);
        }
    }
}
