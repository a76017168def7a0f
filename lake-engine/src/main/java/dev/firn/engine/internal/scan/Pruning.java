package dev.firn.engine.internal.scan;

import dev.firn.api.SqlType;
import dev.firn.engine.internal.pages.SoughtKeys;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.internal.table.UnreliableBounds;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Expr.Operator;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Turns a scan's conditions into an Iceberg filter for skipping files. Every row that passes the conditions also passes
 * the filter: any condition that Iceberg might evaluate differently becomes TRUE.
 */
public final class Pruning {
    private static final Expression ANY = Expressions.alwaysTrue();

    /**
     * The types that are never pruned by. Iceberg orders UUIDs as signed, compares the nanoseconds that a query
     * truncates, and refuses a fixed-length literal of another length.
     */
    private static final Set<Type.TypeID> UNPRUNED =
            Set.of(Type.TypeID.UUID, Type.TypeID.TIMESTAMP_NANO, Type.TypeID.FIXED, Type.TypeID.UNKNOWN);

    /** The longest IN list that Iceberg checks against a file's bounds. */
    private static final int LONGEST_CHECKED = 200;

    private final TableShape shape;
    private final Plan.Scan scan;

    private Pruning(TableShape shape, Plan.Scan scan) {
        this.shape = shape;
        this.scan = scan;
    }

    public static Expression filter(TableShape shape, Plan.Scan scan) {
        return new Pruning(shape, scan).combine(scan.pruning(), true, true);
    }

    /** Returns the test that Iceberg's own planning applies, for files that were loaded with their metrics. */
    public static Predicate<DataFile> mightMatch(TableMetadata metadata, Expression filter) {
        InclusiveMetricsEvaluator trusting = new InclusiveMetricsEvaluator(metadata.schema(), filter);
        Expression widened = UnreliableBounds.allowedFor(filter, metadata);
        InclusiveMetricsEvaluator doubting = new InclusiveMetricsEvaluator(metadata.schema(), widened);
        InclusiveMetricsEvaluator doubtingText =
                new InclusiveMetricsEvaluator(metadata.schema(), UnreliableBounds.withoutText(widened, metadata));
        Predicate<DataFile> inDoubt = UnreliableBounds.applyTo(metadata);
        Map<Integer, Evaluator> partitions = new HashMap<>();
        metadata.specsById()
                .forEach((id, spec) -> partitions.put(
                        id,
                        new Evaluator(
                                spec.partitionType(),
                                Projections.inclusive(spec).project(filter))));
        return file -> Optional.ofNullable(partitions.get(file.specId()))
                        .map(evaluator -> evaluator.eval(file.partition()))
                        .orElse(true)
                && (trusting.eval(file)
                        || (doubting.eval(file) && inDoubt.test(file))
                        || (UnreliableBounds.mayMissText(file) && doubtingText.eval(file)));
    }

    /** Returns a test, for files with their metrics, that passes only if every row passes the scan's conditions. */
    public static Predicate<DataFile> allMatch(TableShape shape, Plan.Scan scan) {
        return new Pruning(shape, scan).always(new Expr.And(scan.pruning()));
    }

    private Predicate<DataFile> always(Expr condition) {
        if (condition instanceof Expr.And || condition instanceof Expr.Or) {
            List<Predicate<DataFile>> terms =
                    condition.operands().stream().map(this::always).toList();
            return condition instanceof Expr.And
                    ? file -> terms.stream().allMatch(term -> term.test(file))
                    : file -> terms.stream().anyMatch(term -> term.test(file));
        } else if (condition instanceof Expr.In in) {
            return always(new Expr.Or(in.candidates().stream()
                    .map(value -> Exprs.equal(in.operand(), value))
                    .toList()));
        } else if (condition instanceof Expr.Comparison equal && equal.operator() == Operator.EQUAL) {
            // The negation of an equality is easier to rule out by a file's bounds as two ranges than as an inequality.
            return always(Exprs.and(
                    new Expr.Comparison(Operator.LESS_OR_EQUAL, equal.left(), equal.right()),
                    new Expr.Comparison(Operator.GREATER_OR_EQUAL, equal.left(), equal.right())));
        }
        Expression notTrue = Expressions.or(where(condition, false), unknown(condition));
        return mightMatch(shape.table().metadata(), notTrue).negate();
    }

    /** Returns a filter that keeps at least the rows for which an expression is NULL. */
    private Expression unknown(Expr expr) {
        if (expr instanceof Expr.IsNull || expr instanceof Expr.Constant) {
            return Exprs.isNullConstant(expr) ? ANY : Expressions.alwaysFalse();
        } else if (expr instanceof Expr.Not || expr instanceof Expr.Comparison) {
            return expr.operands().stream().map(this::unknown).reduce(Expressions.alwaysFalse(), Expressions::or);
        }
        return where(new Expr.IsNull(expr), true);
    }

    /**
     * Returns a filter that keeps at least the rows for which a condition has this value. NULL is neither true nor
     * false.
     */
    private Expression where(Expr condition, boolean value) {
        if (condition instanceof Expr.And and) {
            return combine(and.terms(), value, value);
        } else if (condition instanceof Expr.Or or) {
            return combine(or.terms(), value, !value);
        } else if (condition instanceof Expr.Not not) {
            return where(not.operand(), !value);
        } else if (condition instanceof Expr.Constant constant) {
            return Boolean.valueOf(value).equals(constant.value()) ? ANY : Expressions.alwaysFalse();
        } else if (condition instanceof Expr.IsNull isNull) {
            return field(isNull.operand())
                    .<Expression>map(
                            field -> value ? Expressions.isNull(field.name()) : Expressions.notNull(field.name()))
                    .orElse(ANY);
        } else if (condition instanceof Expr.Comparison comparison) {
            return comparison(comparison, value);
        } else if (condition instanceof Expr.In in) {
            return value ? in(in) : ANY;
        }
        return compare(condition, Operator.EQUAL, new Expr.Constant(value, SqlType.BOOLEAN));
    }

    /** Builds a balanced tree, as Iceberg walks it by recursion. */
    private Expression combine(List<Expr> terms, boolean value, boolean all) {
        if (terms.size() <= 1) {
            return terms.isEmpty() ? ANY : where(terms.get(0), value);
        }
        Expression left = combine(terms.subList(0, terms.size() / 2), value, all);
        Expression right = combine(terms.subList(terms.size() / 2, terms.size()), value, all);
        return all ? Expressions.and(left, right) : Expressions.or(left, right);
    }

    private Expression comparison(Expr.Comparison comparison, boolean value) {
        Optional<Operator> operator = value ? Optional.of(comparison.operator()) : negated(comparison.operator());
        if (operator.isEmpty()) {
            return ANY;
        } else if (comparison.right() instanceof Expr.Constant constant) {
            return compare(comparison.left(), operator.get(), constant);
        }
        return comparison.left() instanceof Expr.Constant constant
                ? compare(comparison.right(), operator.get().flipped(), constant)
                : ANY;
    }

    private static Optional<Operator> negated(Operator operator) {
        return switch (operator) {
            case EQUAL -> Optional.of(Operator.NOT_EQUAL);
            case NOT_EQUAL -> Optional.of(Operator.EQUAL);
            case LESS -> Optional.of(Operator.GREATER_OR_EQUAL);
            case LESS_OR_EQUAL -> Optional.of(Operator.GREATER);
            case GREATER -> Optional.of(Operator.LESS_OR_EQUAL);
            case GREATER_OR_EQUAL -> Optional.of(Operator.LESS);
            case NOT_DISTINCT -> Optional.empty();
        };
    }

    private Expression compare(Expr operand, Operator operator, Expr.Constant constant) {
        Optional<NestedField> found = field(operand);
        if (found.isEmpty()) {
            return ANY;
        }
        String name = found.get().name();
        Type type = found.get().type();
        if (constant.value() == null) {
            return operator == Operator.NOT_DISTINCT ? Expressions.isNull(name) : Expressions.alwaysFalse();
        }
        Optional<Object> literal = literal(constant, type);
        if (literal.isEmpty()) {
            return ANY;
        }
        Object value = literal.get();
        // NaN is the greatest number, but is in no file's bounds.
        Expression nan = UnreliableBounds.isFloating(type) ? Expressions.isNaN(name) : Expressions.alwaysFalse();
        return switch (operator) {
            case EQUAL, NOT_DISTINCT -> Expressions.equal(name, value);
            case NOT_EQUAL -> Expressions.or(Expressions.notEqual(name, value), nan);
            case LESS -> Expressions.lessThan(name, value);
            case LESS_OR_EQUAL -> Expressions.lessThanOrEqual(name, value);
            case GREATER -> Expressions.or(Expressions.greaterThan(name, value), nan);
            case GREATER_OR_EQUAL -> Expressions.or(Expressions.greaterThanOrEqual(name, value), nan);
        };
    }

    private Expression in(Expr.In in) {
        Optional<NestedField> found = field(in.operand());
        if (found.isEmpty()) {
            return ANY;
        }
        NestedField field = found.get();
        List<Object> values = new ArrayList<>();
        for (Expr candidate : in.candidates()) {
            if (!(candidate instanceof Expr.Constant constant)) {
                return ANY;
            }
            if (constant.value() != null) {
                Optional<Object> literal = literal(constant, field.type());
                if (literal.isEmpty()) {
                    return ANY;
                }
                values.add(literal.get());
            }
        }
        if (values.isEmpty()) {
            return Expressions.alwaysFalse();
        }
        values.sort(Comparators.forType(field.type().asPrimitiveType()));
        return in(field.name(), values);
    }

    /** Cuts sorted values into lists that Iceberg checks against a file's bounds, each behind its range. */
    private static Expression in(String name, List<Object> values) {
        int size = values.size();
        return size > LONGEST_CHECKED
                ? Expressions.or(in(name, values.subList(0, size / 2)), in(name, values.subList(size / 2, size)))
                : Expressions.and(
                        Expressions.greaterThanOrEqual(name, values.get(0)),
                        Expressions.lessThanOrEqual(name, values.get(size - 1)),
                        Expressions.in(name, values));
    }

    /** Returns the values to which the scan's conditions confine some stored columns, the longest list first. */
    static List<SoughtKeys> keys(TableShape shape, Plan.Scan scan) {
        Pruning pruning = new Pruning(shape, scan);
        return scan.pruning().stream()
                .flatMap(term -> pruning.keys(term).stream())
                .sorted(Comparator.comparingInt(SoughtKeys::count).reversed())
                .toList();
    }

    private Optional<SoughtKeys> keys(Expr term) {
        Set<Column> read = Exprs.columns(term);
        List<Expr.Constant> constants = new ArrayList<>();
        Optional<NestedField> field = Optional.of(read)
                .filter(columns -> columns.size() == 1)
                .map(columns -> columns.iterator().next().reference())
                .filter(column -> lists(term, column, constants))
                .flatMap(column -> field(column, shape.asStored()));
        if (field.isEmpty()) {
            return Optional.empty();
        }
        List<Object> values = new ArrayList<>();
        for (Expr.Constant constant : constants) {
            Optional<Object> literal = literal(constant, field.get().type());
            if (literal.isEmpty() && constant.value() != null) {
                return Optional.empty();
            }
            literal.ifPresent(values::add);
        }
        return Optional.of(new SoughtKeys(field.get(), values, values.size() < constants.size()));
    }

    /** Tells whether a condition holds only where a column has one of some constants, NULL included, and adds those. */
    private static boolean lists(Expr condition, Expr column, List<Expr.Constant> constants) {
        if (condition instanceof Expr.Or or) {
            return or.terms().stream().allMatch(term -> lists(term, column, constants));
        } else if (condition instanceof Expr.IsNull isNull) {
            return isNull.operand().equals(column) && constants.add(Exprs.nullOf(column.type()));
        }
        boolean equality = condition instanceof Expr.Comparison comparison
                && (comparison.operator() == Operator.EQUAL || comparison.operator() == Operator.NOT_DISTINCT);
        List<Expr> others = new ArrayList<>(condition.operands());
        return (equality || (condition instanceof Expr.In in && in.operand().equals(column)))
                && others.remove(column)
                && others.stream().allMatch(other -> other instanceof Expr.Constant value && constants.add(value));
    }

    private static Optional<Object> literal(Expr.Constant constant, Type type) {
        Object value = constant.value();
        // Iceberg tells -0.0 from 0.0, and takes no NaN as a literal.
        return value == null || (value instanceof Double number && (number == 0 || number.isNaN()))
                ? Optional.empty()
                : IcebergValues.exact(value, type);
    }

    /** Returns the field that an expression is, if Iceberg's bounds can be trusted for it. */
    private Optional<NestedField> field(Expr expr) {
        return field(expr, shape.visible());
    }

    /** As {@link #field(Expr)}, among so many of the leading stored columns. */
    private Optional<NestedField> field(Expr expr, int columns) {
        int index = expr instanceof Expr.Reference reference ? scan.output().indexOf(reference.column()) : -1;
        if (index < 0 || scan.ordinals().get(index) >= columns) {
            return Optional.empty();
        }
        return Optional.of(shape.stored().get(scan.ordinals().get(index)))
                .filter(field ->
                        !expr.type().isJson() && !UNPRUNED.contains(field.type().typeId()) && !wasDate(field));
    }

    /**
     * Tells whether a timestamp was promoted from a date. Iceberg would read the days in an older file's bounds as
     * microseconds.
     */
    private boolean wasDate(NestedField field) {
        return field.type().typeId() == Type.TypeID.TIMESTAMP
                && shape.table().metadata().schemas().stream()
                        .anyMatch(schema -> schema.findType(field.fieldId()) instanceof Types.DateType);
    }
}
