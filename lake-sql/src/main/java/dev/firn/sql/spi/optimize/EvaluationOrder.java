package dev.firn.sql.spi.optimize;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps a term of a filter from failing on rows that an earlier term rejects: {@code kind = 'n' AND v::INT > 0}. */
public final class EvaluationOrder {
    private EvaluationOrder() {}

    /** Tells whether some rows may make a term fail, and others not. */
    public static boolean mayFail(Expr term) {
        return term.anyMatch(each -> each instanceof Expr.Call call
                && call.operation().kernel().isPresent()
                && call.arguments().stream().anyMatch(argument -> argument.anyMatch(Expr.Reference.class::isInstance)));
    }

    /**
     * Returns a filter's condition for a warehouse that evaluates the terms of an AND in any order. Terms that may fail
     * go into a CASE, behind the terms before them. Terms that cannot fail are also kept outside it, so that they can
     * prune files. Correlated terms are only outside it, so that they can become join conditions.
     */
    public static Expr ordered(Plan.Filter filter) {
        List<Expr> terms = Exprs.conjuncts(filter.condition());
        if (terms.stream().skip(1).noneMatch(EvaluationOrder::mayFail)) {
            return filter.condition();
        }
        Set<Column> own = new HashSet<>(filter.output());
        List<Expr> alone = new ArrayList<>();
        List<Expr> inOrder = new ArrayList<>();
        for (Expr term : terms) {
            (own.containsAll(Exprs.columns(term)) ? inOrder : alone).add(term);
        }
        while (!inOrder.isEmpty() && (inOrder.size() == 1 || !mayFail(inOrder.get(inOrder.size() - 1)))) {
            alone.add(inOrder.remove(inOrder.size() - 1));
        }
        if (!inOrder.isEmpty()) {
            inOrder.stream()
                    .filter(term -> !mayFail(term) && FilterPushdown.canMove(term))
                    .forEach(alone::add);
            List<Expr> rejections = inOrder.stream()
                    .<Expr>map(term -> new Expr.Not(Exprs.notDistinct(term, Exprs.TRUE)))
                    .toList();
            alone.add(new Expr.Case(
                    rejections, Collections.nCopies(rejections.size(), Exprs.FALSE), Exprs.TRUE, SqlType.BOOLEAN));
        }
        return Exprs.and(alone);
    }
}
