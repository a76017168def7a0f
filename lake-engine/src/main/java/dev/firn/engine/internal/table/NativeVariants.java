package dev.firn.engine.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * The warehouse writes a Parquet variant's numbers as 64-bit integers or doubles. A value that this would round is
 * refused instead.
 */
final class NativeVariants {
    private static final Operation HAS_LONG_NUMBER =
            Operation.embedded("HAS_LONG_NUMBER", "regexp_matches(#1, '[0-9.]{17}')");
    private static final Operation CHECK = Operation.java("CHECK_VARIANT_NUMBERS", arguments -> {
        check(Json.tree(arguments.text(0)), arguments.text(1));
        return arguments.text(0);
    });

    private NativeVariants() {}

    /** Returns the same value. Only the rare documents with a long run of digits pass through Java. */
    static Expr checked(Expr value, String column) {
        return Exprs.when(
                new Expr.Call(HAS_LONG_NUMBER, List.of(value), SqlType.BOOLEAN, Position.NONE),
                new Expr.Call(CHECK, List.of(value, Exprs.of(column)), value.type(), Position.NONE),
                value);
    }

    private static void check(Object tree, String column) {
        if (tree instanceof Map<?, ?> object) {
            object.values().forEach(member -> check(member, column));
        } else if (tree instanceof List<?> array) {
            array.forEach(element -> check(element, column));
        } else if (tree instanceof BigDecimal number && !survives(number)) {
            throw ErrorCode.UNSUPPORTED
                    .error("The number " + number + " has more digits than Firn can write to " + column
                            + ", a native VARIANT")
                    .withRemedy("Store it as a string, or use ICEBERG_VERSION = 2, which keeps every digit.");
        }
    }

    private static boolean survives(BigDecimal number) {
        if (number.scale() <= 0 && number.toBigInteger().bitLength() <= Long.SIZE) {
            return number.toBigInteger().bitLength() < Long.SIZE;
        }
        double rounded = number.doubleValue();
        return Double.isFinite(rounded) && BigDecimal.valueOf(rounded).compareTo(number) == 0;
    }
}
