package dev.firn.sql.spi.plan;

/**
 * Computes something from a plan, with one method for each kind of operator. No method has a default, so a new operator
 * does not compile until every visitor handles it. A visitor decides for itself whether to go on to an operator's inputs.
 *
 * <p>A walk that treats all operators alike needs no visitor: see {@link Plans#walk} and {@link Plans#transform}.
 */
public interface PlanVisitor<R> {
    R visitScan(Plan.Scan scan);

    R visitValues(Plan.Values values);

    R visitRange(Plan.Range range);

    R visitFilter(Plan.Filter filter);

    R visitProject(Plan.Project project);

    R visitJoin(Plan.Join join);

    R visitAggregate(Plan.Aggregate aggregate);

    R visitWindow(Plan.Window window);

    R visitUnnest(Plan.Unnest unnest);

    R visitSetOperation(Plan.SetOperation set);

    R visitSort(Plan.Sort sort);

    R visitRecursion(Plan.Recursion recursion);

    R visitLastRows(Plan.LastRows last);

    R visitShared(Plan.Shared shared);
}
