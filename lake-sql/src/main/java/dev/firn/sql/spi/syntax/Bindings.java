package dev.firn.sql.spi.syntax;

import dev.firn.sql.spi.plan.Expr;
import java.util.List;
import java.util.Map;

/** The values of a statement's bind parameters, in order, and of the session's variables, by name. */
public record Bindings(List<Expr.Constant> parameters, Map<String, Expr.Constant> variables) {
    public static final Bindings NONE = new Bindings(List.of(), Map.of());
}
