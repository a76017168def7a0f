package dev.firn.dml.internal.write;

import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** The rows that an UPDATE or a DELETE selects: each row of the target, once for each row of FROM or USING that it matches. */
final class SelectedRows {
    private final TargetTable target;
    private final Workspace workspace;
    private final int tables;
    private final BoundFrom partners;
    private final Scope scope;
    private final Expr condition;

    SelectedRows(
            TargetTable target,
            Optional<Identifier> alias,
            List<TableReference> others,
            Optional<Node> where,
            StatementContext context) {
        Binder binder = context.binder();
        this.target = target;
        this.workspace = context.workspace();
        this.tables = others.size();
        this.partners = binder.from(others);
        this.scope = new ClauseBinder(target, context).scope(alias).and(partners.scope());
        this.condition = where.map(node -> binder.condition(node, scope)).orElse(Exprs.TRUE);
    }

    Scope scope() {
        return scope;
    }

    Expr condition() {
        return condition;
    }

    /** Returns the rows, with the columns that the readers need. */
    Plan rows(List<Expr> readers) {
        if (tables == 0) {
            return Plans.filter(target.rows(), condition);
        }
        // Several tables may be joined only through the target, and then their product is too large to compute first.
        JoinSides sides = tables == 1
                ? JoinSides.narrowed(
                        target, JoinSides.eligible(partners.plan(), condition), condition, readers, workspace)
                : new JoinSides(target.rows(), partners.plan());
        return Plans.filter(
                new Plan.Join(Plan.JoinKind.INNER, sides.target(), sides.partners(), Exprs.TRUE), condition);
    }
}
