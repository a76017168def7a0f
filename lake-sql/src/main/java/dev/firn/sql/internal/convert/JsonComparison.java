package dev.firn.sql.internal.convert;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.JsonOrder;
import dev.firn.sql.internal.trino.TrinoCasts;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Prepares semi-structured values for a comparison, where their text or a plain cast would mislead. */
public final class JsonComparison {
    private static final Operation IDENTITY = Operation.java("IDENTITY", a -> JsonOrder.identity(a.text(0)))
            .withShortcut(DuckDbTemplates.when("NOT " + PathShortcuts.MARKED, "#1"))
            .onTrino(TrinoJson.identity("#1"));

    private static final Operation NUMBER = Operation.java("COMPARISON", JsonComparison::number)
            .withShortcut((call, kernel) -> DuckDbTemplates.unlessNull("TRY_CAST(CASE WHEN length(#1) <= "
                            + (call.type().scale() + "0.".length()) + " THEN #1 END AS #T)")
                    .apply(call, kernel))
            .onTrino(call -> "IF(regexp_like(#1, '^\\t.*[eNI]|^\\t?[-0-9]+\\.[0-9]{"
                    + (call.type().scale() + 1) + "}'), "
                    + TrinoTemplates.refuse("Comparing a number to a VARIANT that holds a FLOAT or so many digits")
                    + ", "
                    + TrinoCasts.of(call, false) + ")");

    private JsonComparison() {}

    /** Returns a value whose text is equal for equal values, whether their numbers are exact or doubles. */
    public static Expr identity(CallSite site, Expr value) {
        return site.apply(IDENTITY, value.type(), value);
    }

    /**
     * Returns a VARIANT as a decimal, rounded so that it compares with any number of smaller scale as the unrounded
     * value does.
     */
    static Expr asNumber(CallSite site, Expr variant, SqlType decimal) {
        return site.apply(NUMBER, decimal, variant);
    }

    private static @Nullable Object number(Arguments a) {
        Object tree = Json.tree(a.text(0));
        if (tree instanceof Number) {
            BigDecimal exact = Numbers.exact(tree);
            BigDecimal cut = exact.setScale(a.resultType().scale(), RoundingMode.DOWN);
            // An odd last digit records that digits were cut off.
            tree = cut.unscaledValue().testBit(0) ? cut : exact.setScale(cut.scale(), RoundingMode.UP);
        }
        return ValueConverter.fromTree(tree, a.resultType(), ZoneOffset.UTC);
    }
}
