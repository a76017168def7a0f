package dev.firn.sql.spi.function;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Expr;
import java.util.List;
import java.util.Optional;

/**
 * The built-in functions and conversions, as a {@link CallSite} reaches them. They are themselves written with call
 * sites, so a call site knows them only by this interface.
 */
public interface Builtins {
    /** Returns the function or operator with this name, which must exist. */
    SqlFunction function(String name);

    /** Converts a value as CAST does. */
    Expr cast(CallSite site, Expr value, SqlType type);

    /** Converts a value implicitly. */
    Expr coerce(CallSite site, Expr value, SqlType type);

    /** Converts a value implicitly to an integer, a decimal or a FLOAT, if its type allows that. */
    Optional<Expr> number(CallSite site, Expr value);

    /** Returns the one type that holds all these values. */
    SqlType commonType(CallSite site, List<Expr> values);

    /** Converts values so that they can be compared with each other. */
    List<Expr> forComparison(CallSite site, List<Expr> values);

    /** Returns a semi-structured value in a form whose text is equal for equal values. */
    Expr jsonIdentity(CallSite site, Expr value);
}
