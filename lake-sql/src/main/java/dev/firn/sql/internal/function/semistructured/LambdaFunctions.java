package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The functions that apply a lambda to an array's elements. The warehouse runs it over a list of their texts. */
public final class LambdaFunctions {
    private static final String AS_ARRAY = "'[' || array_to_string(#1, ',') || ']'";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "FILTER(array, lambda)",
                    "The elements for which `x [type] -> condition` is true. Without a type, `x` is a VARIANT.",
                    c -> each(c, JsonOperands.arrayType(c), "list_filter", body -> c.coerce(body, SqlType.BOOLEAN))),
            scalar(
                    "TRANSFORM(array, lambda)",
                    "The value of `x [type] -> expression` for each element.",
                    c -> each(
                            c,
                            SqlType.ARRAY,
                            "list_transform",
                            body -> TrinoTemplates.translated(
                                    DuckDbTemplates.sql(
                                            SqlType.VARIANT, "coalesce(#1, 'null')", c.cast(body, SqlType.VARIANT)),
                                    "coalesce(#1, 'null')"))),
            scalar(
                    "REDUCE(array, initial, lambda)",
                    "Folds the elements, first to last, with `(accumulator [type], x [type]) -> expression`.",
                    LambdaFunctions::reduce));

    private LambdaFunctions() {}

    private static Expr each(Invocation c, SqlType type, String function, UnaryOperator<Expr> result) {
        Expr list = DuckDbTemplates.sql(
                SqlType.VARIANT, function + "(#1, #2)", elements(c), overVariants(c, c.lambda(1, 1), result));
        return TrinoTemplates.translated(
                c.sql(type, AS_ARRAY, TrinoTemplates.translated(list, c.name() + "(#1, #2)")), TrinoJson.array("#1"));
    }

    private static Expr reduce(Invocation c) {
        Expr.Lambda written = c.lambda(2, 2);
        Expr.Lambda step = overVariants(c, written, body -> c.cast(body, SqlType.VARIANT));
        Expr last = c.sql(
                SqlType.VARIANT, "list_reduce(#1, #2, #3)", elements(c), step, c.cast(c.value(1), SqlType.VARIANT));
        Expr result = TrinoTemplates.translated(last, "reduce(#1, #3, #2, r -> r)");
        return written.type().equals(SqlType.NULL) ? result : c.cast(result, written.type());
    }

    private static Expr elements(Invocation c) {
        return Flatten.values(c, c.cast(JsonOperands.array(c, 0), SqlType.ARRAY), "ARRAY");
    }

    /** Returns the lambda with VARIANT parameters, which its body casts to the types that were declared. */
    private static Expr.Lambda overVariants(Invocation c, Expr.Lambda lambda, UnaryOperator<Expr> result) {
        List<Column> parameters = new ArrayList<>();
        Map<Column, Expr> typed = new HashMap<>();
        for (Column declared : lambda.parameters()) {
            Column parameter = Column.of(declared.name(), SqlType.VARIANT);
            parameters.add(parameter);
            typed.put(declared, c.cast(parameter.reference(), declared.type()));
        }
        return new Expr.Lambda(parameters, result.apply(Exprs.substitute(lambda.body(), typed)));
    }
}
