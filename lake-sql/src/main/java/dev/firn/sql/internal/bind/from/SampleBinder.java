package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.function.aggregate.WindowFunctions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.OptionalLong;

/**
 * Binds SAMPLE. Each row draws a number from 0 to 100: at random, or with a seed from its position, so that the sample
 * repeats.
 */
final class SampleBinder {
    private static final Operation RANDOM = Operation.embedded("SAMPLE", "(random() * 100)")
            .onTrino("random() * 100")
            .with(Operation.Determinism.VOLATILE);

    private SampleBinder() {}

    static BoundFrom sample(BindContext context, BoundFrom source, TableReference.Sample sample) {
        CallSite site = context.site(sample.size().position());
        Expr.Constant size = context.constant(sample.size(), SqlType.DOUBLE);
        if (!(size.value() instanceof Double number)
                || number < 0
                || (sample.rows() ? number != Math.rint(number) : number > 100)) {
            throw site.error(
                    ErrorCode.INVALID_ARGUMENT, "A sample is a whole number of rows, or a percentage from 0 to 100");
        }
        Plan rows = source.plan();
        Expr draw = site.apply(RANDOM, SqlType.DOUBLE);
        if (sample.seed().isPresent()) {
            Expr.Aggregate rowNumber = WindowFunctions.primitive(SqlType.BIGINT, "row_number");
            Assignment place = Assignment.of("ROW", new Expr.Window(rowNumber, List.of(), List.of()));
            rows = new Plan.Window(rows, List.of(place));
            draw = TrinoTemplates.translated(
                    DuckDbTemplates.sql(
                            SqlType.DOUBLE,
                            "(hash(hash(#*)) % 100000000 / 1e6)",
                            context.constant(sample.seed().get(), SqlType.BIGINT),
                            place.column().reference()),
                    TrinoTemplates.refusing("SAMPLE with a seed"));
        }
        Plan plan = sample.rows()
                ? new Plan.Sort(rows, List.of(SortKey.ascending(draw)), OptionalLong.of(number.longValue()), 0)
                : Plans.filter(rows, new Expr.Comparison(Expr.Operator.LESS, draw, size));
        return new BoundFrom(plan, source.scope());
    }
}
