package dev.firn.dml.internal.write;

import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.sql.internal.bind.Binder;
import dev.firn.sql.internal.bind.Scope;
import dev.firn.sql.internal.bind.Source;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.sql.internal.syntax.Identifier;
import dev.firn.sql.internal.syntax.Node;
import dev.firn.sql.internal.syntax.TableReference;
import java.util.List;
import java.util.Optional;

/** Binds the rows that an UPDATE or a DELETE is about: a row of the target once for each of its partners. */
final class Selection {
    private Selection() {}

    static Source bind(
            Target target,
            Optional<Identifier> alias,
            List<TableReference> others,
            Optional<Node> where,
            StatementContext context) {
        Binder binder = context.binder();
        Plan rows = target.rows();
        Scope scope = target.scope(alias);
        if (!others.isEmpty()) {
            Source partners = binder.from(others);
            rows = new Plan.Join(Plan.JoinKind.INNER, rows, partners.plan(), Exprs.TRUE);
            scope = scope.and(partners.scope());
        }
        return new Source(where.isPresent() ? Plans.filter(rows, binder.condition(where.get(), scope)) : rows, scope);
    }
}
