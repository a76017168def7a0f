package dev.firn.sql.internal.function.family;

import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.convert.TimeModel;
import dev.firn.sql.internal.convert.Times;
import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.plan.Arguments;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Kernel;
import java.time.ZoneId;
import java.util.List;

/** Conversions that take a format. */
public final class Conversions {
    public static final List<SqlFunction> ALL = List.of(
            scalar("TO_DATE/DATE(value [, format])", "Converts to DATE.", c -> temporal(c, SqlType.DATE, false)),
            scalar(
                    "TRY_TO_DATE(value [, format])",
                    "As TO_DATE, but NULL on failure.",
                    c -> temporal(c, SqlType.DATE, true)));

    private Conversions() {}

    private static Expr temporal(Invocation c, SqlType type, boolean lenient) {
        if (c.count() == 1) {
            return Casts.cast(c, c.value(0), type, lenient);
        }
        Kernel kernel = Conversions::parseTemporal;
        return c.java(type, lenient ? Casts.lenient(kernel) : kernel, c.text(0), c.text(1), c.zone());
    }

    private static Object parseTemporal(Arguments a) {
        ZoneId zone = ZoneId.of(a.text(2));
        if (a.text(1).equalsIgnoreCase("AUTO")) {
            return Times.convert(a.text(0), SqlType.VARCHAR, a.resultType(), zone);
        }
        TimeModel model = a.prepared(a.text(1), TimeModel.class, TimeModel::new);
        return Times.as(model.parse(a.text(0), a.resultType()), a.resultType(), zone);
    }
}
