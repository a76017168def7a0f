package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Restricts the rows of a correlated subquery to the keys that the enclosing query can ask for, before they are grouped.
 * A query about a few parts should not sum the lines of all.
 */
final class WantedKeys {
    private WantedKeys() {}

    /** Keeps exactly the rows that some enclosing row matches. */
    static Correlation exactly(Correlation split, Plan enclosing) {
        Set<Column> read = Exprs.columns(split.condition());
        List<Column> columns =
                enclosing.output().stream().filter(read::contains).distinct().toList();
        Plan wanted = Plans.renamed(Plans.select(enclosing, columns));
        Expr on = Exprs.substitute(split.condition(), Exprs.mapping(columns, wanted.output()));
        return split.withRows(new Plan.Join(Plan.JoinKind.SEMI, split.rows(), wanted, on));
    }

    /**
     * Keeps at least those rows, by a semi join to a narrowly filtered table from which the enclosing rows get a key. It is
     * never a table that the subquery reads, as each of its changes would then go through both sides.
     */
    static Correlation roughly(Correlation split, Plan enclosing) {
        Set<String> own = tables(split.rows());
        for (Expr term : split.terms()) {
            Optional<Plan> narrowed = split.equality(term)
                    .filter(key -> key.operator() == Expr.Operator.EQUAL)
                    .flatMap(key -> origins(enclosing, key.left())
                            .filter(origin -> Collections.disjoint(tables(origin), own))
                            .findFirst()
                            .map(Plans::renamed)
                            .map(origin -> new Correlation(
                                    origin,
                                    List.of(Exprs.equal(
                                            key.right(), origin.output().get(0).reference())))))
                    .map(origin -> JoinPlacement.matching(Plan.JoinKind.SEMI, split.rows(), origin));
            if (narrowed.isPresent()) {
                return split.withRows(narrowed.get());
            }
        }
        return split;
    }

    private static Set<String> tables(Plan plan) {
        Set<String> names = new HashSet<>();
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan scan) {
                names.add(scan.relation().name());
            }
        });
        return names;
    }

    /** Returns single columns of narrowly filtered tables, each of which holds every value but NULL that a plan gives. */
    private static Stream<Plan> origins(Plan plan, Expr value) {
        if (!(value instanceof Expr.Reference reference) || !plan.output().contains(reference.column())) {
            return Stream.empty();
        } else if (plan instanceof Plan.Filter filter) {
            return filter.input() instanceof Plan.Scan && isNarrow(filter.condition())
                    ? Stream.of(Plans.select(filter, List.of(reference.column())))
                    : origins(filter.input(), value);
        } else if (plan instanceof Plan.Project project) {
            return origins(project.input(), project.exprs().get(project.output().indexOf(reference.column())));
        } else if (plan instanceof Plan.Join join && !join.lateral()) {
            return equalTo(join, value).flatMap(same -> join.inputs().stream().flatMap(side -> origins(side, same)));
        }
        return Stream.empty();
    }

    /** Returns a value, and those that it equals in every row of a join. */
    private static Stream<Expr> equalTo(Plan.Join join, Expr value) {
        List<Expr> same = new ArrayList<>(List.of(value));
        if (join.kind() == Plan.JoinKind.INNER || join.kind() == Plan.JoinKind.SEMI) {
            for (Expr term : Exprs.conjuncts(join.condition())) {
                if (term instanceof Expr.Comparison key
                        && key.operator() == Expr.Operator.EQUAL
                        && key.operands().contains(value)) {
                    same.add(key.left().equals(value) ? key.right() : key.left());
                }
            }
        }
        return same.stream();
    }

    /** An equality, a list or a pattern is taken to keep few rows, and anything else to keep many. */
    private static boolean isNarrow(Expr condition) {
        return !Exprs.hasSubquery(condition)
                && !condition.anyMatch(Operations::isNow)
                && Exprs.conjuncts(condition).stream()
                        .anyMatch(term -> term instanceof Expr.In
                                || term instanceof Expr.Call
                                || (term instanceof Expr.Comparison key && key.operator() == Expr.Operator.EQUAL));
    }
}
