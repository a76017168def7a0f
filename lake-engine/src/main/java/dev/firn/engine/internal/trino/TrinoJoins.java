package dev.firn.engine.internal.trino;

import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Rewrites joins into the shapes that Trino runs by hashing. */
final class TrinoJoins {
    private TrinoJoins() {}

    /** Trino hashes only on {@code =}, so each null-safe term becomes two of those. */
    static Expr hashable(Expr condition) {
        return Exprs.and(Exprs.conjuncts(condition).stream()
                .map(term -> term instanceof Expr.Comparison c
                                && c.operator() == Expr.Operator.NOT_DISTINCT
                                && isPlain(c.left())
                                && isPlain(c.right())
                        ? Exprs.and(
                                Exprs.equal(new Expr.IsNull(c.left()), new Expr.IsNull(c.right())),
                                Exprs.equal(filled(c.left()), filled(c.right())))
                        : term)
                .toList());
    }

    private static boolean isPlain(Expr side) {
        return !(side instanceof Expr.Constant)
                && !Exprs.hasSubquery(side)
                && Exprs.determinism(side) != Operation.Determinism.VOLATILE;
    }

    private static Expr filled(Expr value) {
        Object filler = switch (value.type().kind()) {
            case BOOLEAN -> false;
            case INT32, INTEGER -> 0L;
            case DECIMAL -> BigDecimal.ZERO;
            case FLOAT32, DOUBLE -> 0.0;
            case NULL, VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> "";
            case BINARY -> new byte[0];
            case UUID -> new UUID(0, 0);
            case DATE -> LocalDate.EPOCH;
            case TIME -> LocalTime.MIDNIGHT;
            case TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay();
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> Instant.EPOCH.atOffset(ZoneOffset.UTC);
        };
        return Functions.call("COALESCE", value, new Expr.Constant(filler, value.type()));
    }

    /**
     * Returns the rows of a SEMI or ANTI join, perhaps with more columns. Where it is on equalities alone, the right side
     * is made distinct first: as EXISTS, every match of every row would be counted.
     */
    static Plan filtering(Plan.Join join) {
        boolean semi = join.kind() == Plan.JoinKind.SEMI;
        Set<Column> right = new HashSet<>(join.right().output());
        List<Assignment> keys = new ArrayList<>();
        List<Expr> terms = new ArrayList<>();
        for (Expr term : Exprs.conjuncts(join.condition())) {
            Optional<Expr.Comparison> equality = equality(term, right);
            if (join.lateral() || equality.isEmpty()) {
                Plan matches = Plans.filter(join.right(), join.condition());
                Expr exists = new Expr.Subquery(Expr.Quantifier.EXISTS, List.of(), Expr.Operator.EQUAL, matches);
                return new Plan.Filter(join.left(), semi ? exists : new Expr.Not(exists));
            }
            Assignment key = Assignment.of("KEY", equality.get().right());
            keys.add(key);
            terms.add(new Expr.Comparison(
                    equality.get().operator(),
                    equality.get().left(),
                    key.column().reference()));
        }
        Assignment found = Assignment.of("FOUND", Exprs.TRUE);
        keys.add(found);
        Plan distinct = Plans.distinct(new Plan.Project(join.right(), keys));
        Plan joined =
                new Plan.Join(semi ? Plan.JoinKind.INNER : Plan.JoinKind.LEFT, join.left(), distinct, Exprs.and(terms));
        return semi
                ? joined
                : new Plan.Filter(joined, new Expr.IsNull(found.column().reference()));
    }

    /** Returns a term as an equality whose right operand alone reads the right side, if it is one. */
    private static Optional<Expr.Comparison> equality(Expr term, Set<Column> right) {
        if (!(term instanceof Expr.Comparison c)
                || (c.operator() != Expr.Operator.EQUAL && c.operator() != Expr.Operator.NOT_DISTINCT)) {
            return Optional.empty();
        }
        return Stream.of(c, new Expr.Comparison(c.operator(), c.right(), c.left()))
                .filter(each -> right.containsAll(Exprs.columns(each.right()))
                        && Collections.disjoint(right, Exprs.columns(each.left())))
                .findFirst();
    }
}
