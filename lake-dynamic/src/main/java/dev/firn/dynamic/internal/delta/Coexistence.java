package dev.firn.dynamic.internal.delta;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Joins changed rows to the {@linkplain DeltaDerivation#oldAndNew old and new rows} of other inputs at once. An added row
 * never meets a removed one, not even in the condition, which could fail on a pair that never existed together.
 */
final class Coexistence {
    private Coexistence() {}

    /** Returns a join's condition, for changed rows with one sign and partners with the others. */
    static Expr condition(List<Expr> terms, Column sign, List<Column> others) {
        if (others.isEmpty()) {
            return Exprs.and(terms);
        }
        Expr together = Exprs.and(others.stream()
                .map(other -> Exprs.or(
                        Exprs.equal(other.reference(), Exprs.of(0)), Exprs.equal(other.reference(), sign.reference())))
                .toList());
        Map<Boolean, List<Expr>> byGuard = terms.stream().collect(Collectors.partitioningBy(Coexistence::needsGuard));
        List<Expr> guarded = byGuard.getOrDefault(true, List.of());
        return Exprs.and(Lists.append(
                byGuard.getOrDefault(false, List.of()),
                guarded.isEmpty() ? together : Exprs.when(together, Exprs.and(guarded), Exprs.FALSE)));
    }

    /** Tells whether a term calls a function on several columns, which may be those of two rows. */
    static boolean needsGuard(Expr term) {
        return term.anyMatch(
                each -> each instanceof Expr.Call && Exprs.columns(each).size() > 1);
    }
}
