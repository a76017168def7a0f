package dev.firn.engine.internal.trino.sql;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;

/**
 * Makes Trino compare FLOAT values as Firn does. In Firn, NaN equals itself and is the greatest number; in Trino it is
 * neither.
 */
final class TrinoFloats {
    /** The bits of a number. Adding zero turns -0.0 into 0.0, and every NaN has the same bits. */
    private static final Operation BITS = Operation.embedded("BITS", "#1").onTrino("to_ieee754_64(#1 + 0e0)");

    private TrinoFloats() {}

    static boolean is(Expr value) {
        return value.type().kind() == SqlType.Kind.DOUBLE || value.type().kind() == SqlType.Kind.FLOAT32;
    }

    /** Returns a value for which Trino's {@code =} is Firn's. */
    static Expr identity(Expr value) {
        return is(value) ? Exprs.call(BITS, SqlType.BINARY, value) : value;
    }

    /** Returns the translation of a comparison. Beside a number it stays plain enough for Trino to prune files by. */
    static String comparison(Expr.Comparison c) {
        boolean left = isNumber(c.left());
        boolean right = isNumber(c.right());
        String plain = "#1 " + c.operator().symbol() + " #2";
        return switch (c.operator()) {
            case NOT_DISTINCT -> plain;
            case EQUAL, NOT_EQUAL ->
                left || right
                        ? plain
                        : "to_ieee754_64(#1 + 0e0) " + c.operator().symbol() + " to_ieee754_64(#2 + 0e0)";
            case LESS -> right ? plain : plain + " OR (is_nan(#2) AND NOT is_nan(#1))";
            case GREATER -> left ? plain : plain + " OR (is_nan(#1) AND NOT is_nan(#2))";
            case LESS_OR_EQUAL -> right ? plain : plain + " OR (is_nan(#2) AND (#1 IS NOT NULL OR NULL))";
            case GREATER_OR_EQUAL -> left ? plain : plain + " OR (is_nan(#1) AND (#2 IS NOT NULL OR NULL))";
        };
    }

    private static boolean isNumber(Expr value) {
        return value instanceof Expr.Constant constant && constant.value() instanceof Double number && !number.isNaN();
    }
}
