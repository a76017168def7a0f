package dev.firn.sql.internal.bind;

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
 * @param enclosing the frame of the query round this one
 * @param commonTables the rows of each table of the WITH clauses in force
 */
public record Frame(
        Scope scope,
        Function<String, Optional<Expr>> aliases,
        boolean aliasesFirst,
        Optional<Frame> enclosing,
        Map<String, Supplier<Plan>> commonTables) {
    public static final Frame ROOT =
            new Frame(Scope.EMPTY, name -> Optional.empty(), false, Optional.empty(), Map.of());

    /** Returns the frame of a query inside this one. */
    public Frame enter(Scope inner) {
        return new Frame(inner, ROOT.aliases, false, Optional.of(this), commonTables);
    }

    Frame withAliases(Function<String, Optional<Expr>> others, boolean first) {
        return new Frame(scope, others, first, enclosing, commonTables);
    }

    Frame withTable(String name, Supplier<Plan> rows) {
        Map<String, Supplier<Plan>> tables = new HashMap<>(commonTables);
        tables.put(name, rows);
        return new Frame(scope, aliases, aliasesFirst, enclosing, tables);
    }
}
