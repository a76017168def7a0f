package dev.firn.sql.internal.bind.expression;

import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All the names in view at one place in a query.
 *
 * @param aliases finds what a select alias stands for; a column of the same name wins unless aliases come first
 * @param enclosing the frame of the query around this one
 * @param commonTables the rows of each table of the WITH clauses in force
 */
public record NameFrame(
        Scope scope,
        Function<String, Optional<Expr>> aliases,
        boolean aliasesFirst,
        Optional<NameFrame> enclosing,
        Map<String, Supplier<Plan>> commonTables) {
    public static final NameFrame ROOT =
            new NameFrame(Scope.EMPTY, name -> Optional.empty(), false, Optional.empty(), Map.of());

    /** Returns the frame of a query inside this one. */
    public NameFrame enter(Scope inner) {
        return new NameFrame(inner, ROOT.aliases, false, Optional.of(this), commonTables);
    }

    public NameFrame withAliases(Function<String, Optional<Expr>> others, boolean first) {
        return new NameFrame(scope, others, first, enclosing, commonTables);
    }

    public NameFrame withTable(String name, Supplier<Plan> rows) {
        Map<String, Supplier<Plan>> tables = new HashMap<>(commonTables);
        tables.put(name, rows);
        return new NameFrame(scope, aliases, aliasesFirst, enclosing, tables);
    }
}
