package dev.firn.sql.internal.function.aggregate;

import static dev.firn.sql.spi.function.SqlFunction.window;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import java.util.List;
import java.util.Optional;

/** Functions that need a window. */
public final class WindowFunctions {
    private static final SqlType RANK = SqlType.integer(18);

    public static final List<SqlFunction> ALL = List.of(
            window("ROW_NUMBER()", "The row's place in its partition, from 1.", c -> ranking(c, RANK, "row_number")),
            window("RANK()", "The row's rank, with gaps after ties.", c -> ranking(c, RANK, "rank")),
            window("DENSE_RANK()", "The row's rank, without gaps.", c -> ranking(c, RANK, "dense_rank")),
            window("PERCENT_RANK()", "The rank, from 0 to 1.", c -> ranking(c, SqlType.DOUBLE, "percent_rank")),
            window(
                    "CUME_DIST()",
                    "The share of the partition's rows up to this one and its ties.",
                    c -> ranking(c, SqlType.DOUBLE, "cume_dist")),
            window(
                    "NTILE(buckets)",
                    "The row's bucket, from 1, among so many of equal size.",
                    c -> ranking(c, RANK, "ntile", positive(c, 0))),
            window("LAG(value [, offset [, default]])", "The value so many rows before.", c -> shifted(c, "lag")),
            window("LEAD(value [, offset [, default]])", "The value so many rows after.", c -> shifted(c, "lead")),
            window(
                    "FIRST_VALUE(value)",
                    "The first value of the frame, which is the whole partition unless given.",
                    c -> framed(c, "first_value", c.value(0))),
            window(
                    "LAST_VALUE(value)",
                    "The last value of the frame, which is the whole partition unless given.",
                    c -> framed(c, "last_value", c.value(0))),
            window(
                    "NTH_VALUE(value, n)",
                    "The n-th value of the frame, which is the whole partition unless given.",
                    c -> framed(c, "nth_value", c.value(0), positive(c, 1))),
            window(
                    "RATIO_TO_REPORT(number)",
                    "The number divided by its sum over the partition.",
                    WindowFunctions::share),
            window(
                    "CONDITIONAL_TRUE_EVENT(condition)",
                    "How many rows up to this one meet the condition.",
                    c -> events(c, c.as(0, SqlType.BOOLEAN))),
            window(
                    "CONDITIONAL_CHANGE_EVENT(value)",
                    "How many rows up to this one differ from the row before. NULL differs from nothing.",
                    WindowFunctions::changes));

    private WindowFunctions() {}

    /** Returns one of DuckDB's window functions, for an {@link Expr.Window}. */
    public static Expr.Aggregate primitive(SqlType type, String embedded, Expr... operands) {
        return new Expr.Aggregate(Invocation.primitive(embedded), List.of(operands), type);
    }

    private static Expr positive(Invocation c, int index) {
        long value = c.constant(index, SqlType.BIGINT, Long.class);
        c.refuse(value < 1, "needs a positive number, not " + value);
        return Exprs.of(value);
    }

    private static Invocation.Over ordered(Invocation c) {
        Invocation.Over over = c.over().orElseThrow();
        c.refuse(over.order().isEmpty(), "needs an ORDER BY in its window");
        return over;
    }

    private static Expr ranking(Invocation c, SqlType type, String embedded, Expr... operands) {
        return ordered(c).apply(primitive(type, embedded, operands), false);
    }

    private static Expr shifted(Invocation c, String embedded) {
        c.refuse(c.nullTreatment().fromLast(), "takes no FROM LAST");
        List<Expr> values = c.unify(List.of(c.value(0), c.count() == 3 ? c.value(2) : Exprs.nullOf(SqlType.NULL)));
        Expr.Aggregate function =
                primitive(values.get(0).type(), embedded, values.get(0), c.or(1, Exprs.of(1)), values.get(1));
        return ordered(c).apply(function, c.nullTreatment().ignoreNulls());
    }

    private static Expr framed(Invocation c, String embedded, Expr... operands) {
        Invocation.Over over = c.over().orElseThrow();
        Expr.Frame frame = over.frame().orElse(Expr.Frame.WHOLE);
        if (c.nullTreatment().fromLast()) {
            List<SortKey> reversed = over.order().stream()
                    .map(key -> new SortKey(key.key(), !key.descending(), !key.nullsFirst()))
                    .toList();
            over = new Invocation.Over(over.partition(), reversed, over.frame());
            frame = new Expr.Frame(frame.rows(), mirrored(frame.end()), mirrored(frame.start()));
        }
        return over.with(frame)
                .apply(
                        primitive(c.type(0), embedded, operands),
                        c.nullTreatment().ignoreNulls());
    }

    private static Expr share(Invocation c) {
        Invocation.Over over = c.over().orElseThrow();
        c.refuse(over.frame().isPresent(), "takes no frame");
        Expr number = BasicAggregates.summand(c);
        SqlType type = number.type().isExact()
                ? SqlType.decimal(SqlType.MAX_PRECISION, number.type().scale())
                : number.type();
        Invocation.Over partition = new Invocation.Over(over.partition(), List.of(), Optional.empty());
        return c.call("/", number, partition.apply(primitive(type, "sum", number), false));
    }

    private static Expr changes(Invocation c) {
        return events(c, c.call("<>", c.value(0), ordered(c).apply(primitive(c.type(0), "lag", c.value(0)), false)));
    }

    private static Expr events(Invocation c, Expr happened) {
        c.refuse(ordered(c).frame().isPresent(), "takes no frame");
        Expr.Frame soFar = new Expr.Frame(true, Expr.Frame.WHOLE.start(), new Expr.Bound(0, Optional.empty(), ""));
        Expr event = Exprs.when(happened, Exprs.of(1), Exprs.nullOf(SqlType.BIGINT));
        return ordered(c).with(soFar).apply(primitive(RANK, "count", event), false);
    }

    private static Expr.Bound mirrored(Expr.Bound bound) {
        return new Expr.Bound(-bound.direction(), bound.offset(), bound.unit());
    }
}
