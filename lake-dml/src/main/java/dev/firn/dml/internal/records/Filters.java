package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.iceberg.PartitionTransforms;
import dev.firn.engine.spi.iceberg.RecordValues;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.statement.spi.StatementContext;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundTerm;
import org.apache.iceberg.expressions.BoundTransform;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/** Turns one of Iceberg's filters into a condition on a table's rows. NULL passes no comparison, as in SQL. */
final class Filters {
    private final IcebergTable table;
    private final List<Column> columns;
    private final CallSite site;

    private Filters(TargetTable target, StatementContext context) {
        this.table = target.table();
        this.columns = target.values();
        this.site = context.binder().site(Position.NONE);
    }

    static Expr condition(Expression filter, TargetTable target, StatementContext context) {
        return new Filters(target, context).translate(filter);
    }

    private Expr translate(Expression filter) {
        if (filter instanceof And and) {
            return Exprs.and(translate(and.left()), translate(and.right()));
        } else if (filter instanceof Or or) {
            return Exprs.or(translate(or.left()), translate(or.right()));
        } else if (filter instanceof Not not) {
            return translate(not.child().negate());
        } else if (filter instanceof UnboundPredicate<?> predicate) {
            return predicate(predicate);
        } else if (isConstant(filter)) {
            return Exprs.of(filter.op() == Expression.Operation.TRUE);
        }
        throw ErrorCode.UNSUPPORTED
                .error("The filter " + filter + " is not supported")
                .withRemedy("Pass a condition made by Expressions, without binding it.");
    }

    private static boolean isConstant(Expression filter) {
        return filter.op() == Expression.Operation.TRUE || filter.op() == Expression.Operation.FALSE;
    }

    private Expr predicate(UnboundPredicate<?> predicate) {
        Schema schema = table.metadata().schema();
        String name = predicate.ref().name();
        if (StoredNames.find(table, name) < 0 && schema.caseInsensitiveFindField(name) != null) {
            throw ErrorCode.UNSUPPORTED
                    .error("A filter on the nested field " + name + " is not supported")
                    .withRemedy("Use SQL.");
        }
        int ordinal = StoredNames.require(table, name, "The filter's field");
        Expr column = columns.get(ordinal).reference();
        if (predicate.op() == Expression.Operation.IS_NULL || predicate.op() == Expression.Operation.NOT_NULL) {
            return predicate.op() == Expression.Operation.IS_NULL ? new Expr.IsNull(column) : Exprs.isNotNull(column);
        } else if (column.type().isJson()) {
            throw misfit(predicate, ordinal);
        }
        Expression bound;
        try {
            bound = predicate.bind(schema.asStruct(), schema.findField(name) != null);
        } catch (ValidationException | IllegalArgumentException | DateTimeException e) {
            throw misfit(predicate, ordinal).causedBy(e);
        }
        if (bound instanceof BoundPredicate<?> test) {
            return test(test, column, schema.columns().get(ordinal).type());
        }
        // Iceberg has settled it for every value, as for a number that the type cannot hold.
        return bound.op() == Expression.Operation.TRUE ? Exprs.isNotNull(column) : Exprs.FALSE;
    }

    private FirnException misfit(Expression predicate, int ordinal) {
        TableColumn column = table.columns().get(ordinal);
        return ErrorCode.TYPE_MISMATCH.error("The filter " + predicate + " does not suit column "
                + Name.quote(column.name()) + ", which is " + column.type());
    }

    private Expr test(BoundPredicate<?> test, Expr column, Type stored) {
        BoundTerm<?> term = test.term();
        Expr value = term instanceof BoundTransform<?, ?> transformed
                ? PartitionTransforms.apply(transformed.transform(), column, stored)
                : column;
        Supplier<Expr> literal =
                () -> constant(test.asLiteralPredicate().literal().value(), term.type(), value.type());
        return switch (test.op()) {
            case EQ -> site.compare(Expr.Operator.EQUAL, value, literal.get());
            case NOT_EQ -> site.compare(Expr.Operator.NOT_EQUAL, value, literal.get());
            case LT -> site.compare(Expr.Operator.LESS, value, literal.get());
            case LT_EQ -> site.compare(Expr.Operator.LESS_OR_EQUAL, value, literal.get());
            case GT -> site.compare(Expr.Operator.GREATER, value, literal.get());
            case GT_EQ -> site.compare(Expr.Operator.GREATER_OR_EQUAL, value, literal.get());
            case STARTS_WITH -> site.call("STARTSWITH", value, literal.get());
            case IS_NAN -> Exprs.equal(value, new Expr.Constant(Double.NaN, value.type()));
            case IN -> {
                List<Expr> all = site.unify(Stream.concat(
                                Stream.of(site.comparable(value)),
                                test.asSetPredicate().literalSet().stream()
                                        .map(each -> constant(each, term.type(), value.type())))
                        .toList());
                yield new Expr.In(all.get(0), all.subList(1, all.size()));
            }
            case NOT_IN, NOT_NAN, NOT_STARTS_WITH ->
                new Expr.Not(test((BoundPredicate<?>) test.negate(), column, stored));
            default -> throw ErrorCode.UNSUPPORTED.error("The filter operation " + test.op() + " is not supported");
        };
    }

    private static Expr constant(Object literal, Type stored, SqlType compared) {
        if (literal instanceof BigDecimal number) {
            // It keeps its own scale: rounded to the column's, it could equal values that it does not.
            BigDecimal plain = number.setScale(Math.max(number.scale(), 0));
            int digits = Math.max(plain.precision(), plain.scale());
            if (digits > SqlType.MAX_PRECISION) {
                throw ErrorCode.OUT_OF_RANGE.error("The number " + number + " has too many digits");
            }
            return new Expr.Constant(plain, SqlType.decimal(digits, plain.scale()));
        } else if (compared.isExact()) {
            // A transform's day is a count here, and a date to Iceberg.
            return Exprs.of(((Number) literal).longValue());
        }
        SqlType type = RecordValues.loadedType(compared);
        return new Expr.Constant(RecordValues.convert(GenericDataUtil.internalToGeneric(stored, literal), type), type);
    }
}
