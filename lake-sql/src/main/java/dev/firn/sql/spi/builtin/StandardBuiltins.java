package dev.firn.sql.spi.builtin;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.convert.Coercion;
import dev.firn.sql.internal.convert.JsonComparison;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import java.util.List;
import java.util.Optional;

/** Connects call sites to the built-in functions and conversions. */
final class StandardBuiltins implements CallSite.Builtins {
    @Override
    public SqlFunction function(String name) {
        return Functions.find(name).orElseThrow();
    }

    @Override
    public Expr cast(CallSite site, Expr value, SqlType type) {
        return Casts.cast(site, value, type, false);
    }

    @Override
    public Expr coerce(CallSite site, Expr value, SqlType type) {
        return Coercion.coerce(site, value, type);
    }

    @Override
    public Optional<Expr> number(CallSite site, Expr value) {
        return Coercion.number(site, value);
    }

    @Override
    public SqlType commonType(CallSite site, List<Expr> values) {
        return Coercion.common(site, values);
    }

    @Override
    public List<Expr> forComparison(CallSite site, List<Expr> values) {
        return Coercion.forComparison(site, values);
    }

    @Override
    public Expr jsonIdentity(CallSite site, Expr value) {
        return JsonComparison.identity(site, value);
    }
}
