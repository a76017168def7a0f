package dev.firn.engine.internal.trino.sql;

import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** Rewrites join conditions into the shape that Trino runs by hashing. */
final class TrinoJoins {
    private TrinoJoins() {}

    /** Trino hashes only on {@code =}, so each null-safe term becomes two of those. */
    static Expr hashable(Expr condition) {
        return Exprs.and(Exprs.conjuncts(condition).stream()
                .map(term -> term instanceof Expr.Comparison c
                                && c.operator() == Expr.Operator.NOT_DISTINCT
                                && isPlain(c.left())
                                && isPlain(c.right())
                        ? Exprs.and(
                                Exprs.equal(new Expr.IsNull(c.left()), new Expr.IsNull(c.right())),
                                Exprs.equal(filled(c.left()), filled(c.right())))
                        : term)
                .toList());
    }

    private static boolean isPlain(Expr side) {
        return !(side instanceof Expr.Constant)
                && !Exprs.hasSubquery(side)
                && Exprs.determinism(side) != Operation.Determinism.VOLATILE;
    }

    private static Expr filled(Expr value) {
        Object filler = switch (value.type().kind()) {
            case BOOLEAN -> false;
            case INT32, INTEGER -> 0L;
            case DECIMAL -> BigDecimal.ZERO;
            case FLOAT32, DOUBLE -> 0.0;
            case NULL, VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> "";
            case BINARY -> new byte[0];
            case UUID -> new UUID(0, 0);
            case DATE -> LocalDate.EPOCH;
            case TIME -> LocalTime.MIDNIGHT;
            case TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay();
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> Instant.EPOCH.atOffset(ZoneOffset.UTC);
        };
        return Functions.call("COALESCE", value, new Expr.Constant(filler, value.type()));
    }
}
