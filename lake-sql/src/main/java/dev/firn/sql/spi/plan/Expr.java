package dev.firn.sql.spi.plan;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression. Every conversion is explicit: the operands of a comparison, and the results of a CASE, already
 * have one type, although lengths of text and digits of integers may differ.
 */
public sealed interface Expr {
    SqlType type();

    /** Calls the visitor's method for this kind of expression, and returns its result. */
    <R> R accept(ExprVisitor<R> visitor);

    /** Returns this expression with each direct operand replaced. A subquery's plan is no operand. */
    Expr withOperands(UnaryOperator<Expr> change);

    default List<Expr> operands() {
        if (Exprs.isAtom(this)) {
            return List.of();
        } else if (this instanceof Call call) {
            return call.arguments();
        }
        List<Expr> operands = new ArrayList<>();
        withOperands(operand -> {
            operands.add(operand);
            return operand;
        });
        return operands;
    }

    /** Tells whether the test holds for this expression or any below it. */
    default boolean anyMatch(Predicate<Expr> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expr operand : operands()) {
            if (operand.anyMatch(test)) {
                return true;
            }
        }
        return false;
    }

    private static List<Expr> map(List<Expr> exprs, UnaryOperator<Expr> change) {
        List<Expr> changed = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            changed.add(change.apply(expr));
        }
        return changed;
    }

    private static List<SortKey> mapKeys(List<SortKey> keys, UnaryOperator<Expr> change) {
        return keys.stream().map(key -> key.withKey(change.apply(key.key()))).toList();
    }

    /** An expression whose type is BOOLEAN. */
    sealed interface Condition extends Expr {
        @Override
        default SqlType type() {
            return SqlType.BOOLEAN;
        }
    }

    /** The value of a column of the input, or of an enclosing query. */
    record Reference(Column column) implements Expr {
        @Override
        public SqlType type() {
            return column.type();
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return this;
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitReference(this);
        }
    }

    /** A value of the Java class that {@link SqlType.Kind} gives. */
    record Constant(@Nullable Object value, SqlType type) implements Expr {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return this;
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitConstant(this);
        }
    }

    /** A scalar operation. Its position is where its errors point, and is no part of its identity. */
    record Call(Operation operation, List<Expr> arguments, SqlType type, Position position) implements Expr {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Call(operation, map(arguments, change), type, position);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Call that
                    && operation.equals(that.operation)
                    && type.equals(that.type)
                    && arguments.equals(that.arguments);
        }

        @Override
        public int hashCode() {
            return Objects.hash(operation, arguments);
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitCall(this);
        }
    }

    /** How a comparison compares. NOT_DISTINCT is equality under which NULL equals NULL. */
    enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">="),
        NOT_DISTINCT("IS NOT DISTINCT FROM");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public static Operator of(String symbol) {
            return Stream.of(values())
                    .filter(operator -> operator.symbol.equals(symbol))
                    .findFirst()
                    .orElseThrow();
        }

        public String symbol() {
            return symbol;
        }

        /** Returns the operator that says the same with its operands swapped. */
        public Operator flipped() {
            return switch (this) {
                case LESS -> GREATER;
                case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
                case GREATER -> LESS;
                case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
                case EQUAL, NOT_EQUAL, NOT_DISTINCT -> this;
            };
        }
    }

    /** A comparison. NaN equals itself and is the greatest number. */
    record Comparison(Operator operator, Expr left, Expr right) implements Condition {
        /** Returns the comparison that says the same with its operands swapped. */
        public Comparison flipped() {
            return new Comparison(operator.flipped(), /* left= */ right, /* right= */ left);
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Comparison(operator, change.apply(left), change.apply(right));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitComparison(this);
        }
    }

    /** AND over two or more terms. */
    record And(List<Expr> terms) implements Condition {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new And(map(terms, change));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitAnd(this);
        }
    }

    /** OR over two or more terms. */
    record Or(List<Expr> terms) implements Condition {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Or(map(terms, change));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitOr(this);
        }
    }

    /** NOT. */
    record Not(Expr operand) implements Condition {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Not(change.apply(operand));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitNot(this);
        }
    }

    /** IS NULL. */
    record IsNull(Expr operand) implements Condition {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new IsNull(change.apply(operand));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitIsNull(this);
        }
    }

    /** IN over a list that is not empty. */
    record In(Expr operand, List<Expr> candidates) implements Condition {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new In(change.apply(operand), map(candidates, change));
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitIn(this);
        }
    }

    /** A searched CASE with one result for each condition. Only the chosen result is evaluated. */
    record Case(List<Expr> conditions, List<Expr> results, Expr otherwise, SqlType type) implements Expr {
        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Case(map(conditions, change), map(results, change), change.apply(otherwise), type);
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitCase(this);
        }
    }

    /** Evaluates a value once, and lets the body read it as a column. */
    record Let(Column column, Expr value, Expr body) implements Expr {
        @Override
        public SqlType type() {
            return body.type();
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Let(column, change.apply(value), change.apply(body));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Let that
                    && value.equals(that.value)
                    && new Lambda(List.of(column), body).equals(new Lambda(List.of(that.column), that.body));
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitLet(this);
        }
    }

    /**
     * A function that an operation applies. Its type is that of its body. Two lambdas that differ only in their
     * parameters' names are equal.
     */
    record Lambda(List<Column> parameters, Expr body) implements Expr {
        @Override
        public SqlType type() {
            return body.type();
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Lambda(parameters, change.apply(body));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Lambda that
                    && parameters.size() == that.parameters.size()
                    && body.equals(Exprs.substitute(that.body, Exprs.mapping(that.parameters, parameters)));
        }

        @Override
        public int hashCode() {
            return parameters.size();
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitLambda(this);
        }
    }

    /** How a subquery's rows become a value. */
    enum Quantifier {
        /** Its one value, NULL without rows, and an error with several. */
        SCALAR,
        EXISTS,
        /** Whether the operands stand in the operator's relation to any row. */
        ANY
    }

    /** A subquery, which may refer to the columns of the enclosing query. Only ANY has operands. */
    record Subquery(Quantifier quantifier, List<Expr> compared, Operator operator, Plan plan) implements Expr {
        @Override
        public SqlType type() {
            return quantifier == Quantifier.SCALAR ? plan.output().get(0).type() : SqlType.BOOLEAN;
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Subquery(quantifier, map(compared, change), operator, plan);
        }

        public Subquery withPlan(Plan other) {
            return new Subquery(quantifier, compared, operator, other);
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitSubquery(this);
        }
    }

    /** An aggregate function. It stands only at the top of an aggregation's assignment, or inside a window. */
    record Aggregate(
            Operation operation, List<Expr> arguments, boolean distinct, List<SortKey> order, Expr filter, SqlType type)
            implements Expr {
        /** Aggregates all rows, in any order. */
        public Aggregate(Operation operation, List<Expr> arguments, SqlType type) {
            this(operation, arguments, false, List.of(), Exprs.TRUE, type);
        }

        public Aggregate withOperation(Operation other) {
            return new Aggregate(other, arguments, distinct, order, filter, type);
        }

        public Aggregate withFilter(Expr other) {
            return new Aggregate(operation, arguments, distinct, order, other, type);
        }

        public Aggregate withOrder(List<SortKey> other) {
            return new Aggregate(operation, arguments, distinct, other, filter, type);
        }

        @Override
        public Aggregate withOperands(UnaryOperator<Expr> change) {
            return new Aggregate(
                    operation, map(arguments, change), distinct, mapKeys(order, change), change.apply(filter), type);
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitAggregate(this);
        }
    }

    /** A function over a window. It stands only at the top of an assignment of {@link Plan.Window}. */
    record Window(
            Aggregate function, boolean ignoreNulls, List<Expr> partition, List<SortKey> order, Optional<Frame> frame)
            implements Expr {
        /** Has the default frame, and respects NULLs. */
        public Window(Aggregate function, List<Expr> partition, List<SortKey> order) {
            this(function, false, partition, order, Optional.empty());
        }

        public Window withPartition(List<Expr> other) {
            return new Window(function, ignoreNulls, other, order, frame);
        }

        @Override
        public SqlType type() {
            return function.type();
        }

        @Override
        public Expr withOperands(UnaryOperator<Expr> change) {
            return new Window(
                    function.withOperands(change), ignoreNulls, map(partition, change), mapKeys(order, change), frame);
        }

        @Override
        public <R> R accept(ExprVisitor<R> visitor) {
            return visitor.visitWindow(this);
        }
    }

    /** The rows of its partition that a window function sees. */
    record Frame(boolean rows, Bound start, Bound end) {
        public static final Frame WHOLE =
                new Frame(true, new Bound(-1, Optional.empty(), ""), new Bound(1, Optional.empty(), ""));
    }

    /**
     * One end of a frame.
     *
     * @param direction -1 for PRECEDING, 0 for CURRENT ROW, 1 for FOLLOWING
     * @param offset absent for UNBOUNDED and CURRENT ROW
     * @param unit DAY, MONTH or the like when the offset is an interval; otherwise empty
     */
    record Bound(int direction, Optional<BigDecimal> offset, String unit) {}
}
