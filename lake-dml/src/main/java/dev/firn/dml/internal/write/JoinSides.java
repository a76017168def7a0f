package dev.firn.dml.internal.write;

import dev.firn.api.FirnException;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The two sides of a join between the table that a statement changes and its partners, which are the rows of its FROM
 * or USING. Where the condition equates columns of the target with
 * values of the partners, the target is narrowed to those values: other files are not read, and concurrent changes to
 * them are no conflict.
 */
record JoinSides(Plan target, Plan partners) {
    /** A column of the target, and the partner's value that it must equal. */
    private record Key(Column column, Expr value) {}

    /**
     * Leaves out rows of the target that have no partner.
     *
     * @param readers whatever else reads the partners' columns, of which the others are dropped
     */
    static JoinSides narrowed(
            TargetTable target, Plan partners, Expr condition, List<Expr> readers, Workspace workspace) {
        List<Key> keys = Exprs.conjuncts(condition).stream()
                .flatMap(term -> key(term, target.values(), partners.output()).stream())
                .toList();
        if (keys.isEmpty()) {
            return new JoinSides(target.rows(), partners);
        }
        Set<Column> read = new HashSet<>(Exprs.columns(condition));
        readers.forEach(reader -> read.addAll(Exprs.columns(reader)));
        List<Column> kept = partners.output().stream().filter(read::contains).toList();
        // Computed once: a second run could give keys that the first did not.
        target.decidedBy(partners);
        Plan held = Plans.as(workspace.materialize(Plans.select(partners, kept)).scan(), kept);
        return new JoinSides(near(target.rows(), keys, held, workspace), held);
    }

    /** Leaves out the partners that the condition rejects whatever the target's row. */
    static Plan eligible(Plan partners, Expr condition) {
        return Plans.filter(
                partners,
                Exprs.and(Exprs.conjuncts(condition).stream()
                        .filter(term -> readsOnly(term, partners.output()))
                        .toList()));
    }

    private static Plan near(Plan rows, List<Key> keys, Plan partners, Workspace workspace) {
        Plan values = new Plan.Project(
                partners,
                keys.stream().map(key -> Assignment.of("KEY", key.value())).toList());
        try {
            return ChangedKeys.near(rows, keys.stream().map(Key::column).toList(), values, workspace);
        } catch (FirnException e) {
            // A key that cannot be computed is an error only if its row reaches the join, which finds that out.
            workspace.cancellation().check();
            return rows;
        }
    }

    private static Optional<Key> key(Expr term, List<Column> own, List<Column> theirs) {
        if (term instanceof Expr.Comparison equal
                && (equal.operator() == Expr.Operator.EQUAL || equal.operator() == Expr.Operator.NOT_DISTINCT)) {
            return key(equal.left(), equal.right(), own, theirs)
                    .or(() -> key(equal.right(), equal.left(), own, theirs));
        }
        return Optional.empty();
    }

    private static Optional<Key> key(Expr one, Expr other, List<Column> own, List<Column> theirs) {
        return one instanceof Expr.Reference reference && own.contains(reference.column()) && readsOnly(other, theirs)
                ? Optional.of(new Key(reference.column(), other))
                : Optional.empty();
    }

    /** Tells whether an expression is decided by some of these columns alone. */
    private static boolean readsOnly(Expr expr, List<Column> columns) {
        Set<Column> read = Exprs.columns(expr);
        return !read.isEmpty()
                && columns.containsAll(read)
                && !Exprs.hasSubquery(expr)
                && Exprs.determinism(expr) != Operation.Determinism.VOLATILE;
    }
}
