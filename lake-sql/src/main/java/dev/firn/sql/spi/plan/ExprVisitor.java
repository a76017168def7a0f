package dev.firn.sql.spi.plan;

/**
 * Computes something from an expression, with one method for each kind. No method has a default, so a new kind does not
 * compile until every visitor handles it. A visitor decides for itself whether to go on to an expression's operands.
 *
 * <p>A walk that treats all kinds alike needs no visitor: see {@link Expr#anyMatch} and {@link Exprs#replace}.
 */
public interface ExprVisitor<R> {
    R visitReference(Expr.Reference reference);

    R visitConstant(Expr.Constant constant);

    R visitCall(Expr.Call call);

    R visitComparison(Expr.Comparison comparison);

    R visitAnd(Expr.And and);

    R visitOr(Expr.Or or);

    R visitNot(Expr.Not not);

    R visitIsNull(Expr.IsNull test);

    R visitIn(Expr.In in);

    R visitCase(Expr.Case choice);

    R visitLet(Expr.Let let);

    R visitLambda(Expr.Lambda lambda);

    R visitSubquery(Expr.Subquery subquery);

    R visitAggregate(Expr.Aggregate aggregate);

    R visitWindow(Expr.Window window);
}
