package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Adjoining inner joins, as one list of inputs and one of conditions. They can be joined in any order, so few rows of one
 * input can be carried from neighbour to neighbour, and each large input is read only for the keys that reach it.
 */
public record InnerJoins(List<Plan> inputs, List<Expr> terms) {
    public static InnerJoins of(Plan.Join join) {
        InnerJoins all = new InnerJoins(new ArrayList<>(), new ArrayList<>());
        all.add(join);
        return all;
    }

    private void add(Plan plan) {
        if (plan instanceof Plan.Join join && DeltaRule.of(join) == DeltaRule.INNER_JOIN) {
            add(join.left());
            add(join.right());
            terms.addAll(Exprs.conjuncts(join.condition()));
        } else {
            inputs.add(plan);
        }
    }

    /** Returns the columns of an input that are equated with values of the others. */
    List<Column> keysOf(int input) {
        List<Column> others = IntStream.range(0, inputs.size())
                .filter(i -> i != input)
                .boxed()
                .flatMap(i -> inputs.get(i).output().stream())
                .toList();
        return JoinKeys.of(terms, others, inputs.get(input).output()).indexed().rightColumns();
    }

    /** What a {@link Walk} joins in the place of each input. */
    interface Versions {
        /** Returns the rows of an input. They have its columns, and may have more. */
        Plan of(int input);

        /** Tells whether an input's rows are worth looking up by key. */
        boolean isLarge(int input);

        /** Returns the condition to use for the joins so far, when the last brings these terms. */
        default Expr condition(List<Expr> terms, List<Integer> joined) {
            return Exprs.and(terms);
        }
    }

    /** Joins some rows of one input to all the others. Gives nothing if it finds on the way that there are no rows. */
    Optional<Plan> from(int start, Plan rows, Versions versions, Lookup lookup) {
        return new Walk(start, rows, versions, lookup).finish();
    }

    private final class Walk {
        private final Versions versions;
        private final Lookup lookup;
        private final List<Integer> joined = new ArrayList<>();
        private final List<Integer> waiting = new ArrayList<>();
        private final List<Expr> unused = new ArrayList<>(terms);
        private Plan rows;

        /** The latest of the rows that are cheap to compute again, from which keys are taken. */
        private Optional<Plan> held;

        Walk(int start, Plan first, Versions versions, Lookup lookup) {
            this.versions = versions;
            this.lookup = lookup;
            this.rows = first;
            this.held = Optional.of(first).filter(Lookup::isHeld);
            joined.add(start);
            IntStream.range(0, inputs.size()).filter(i -> i != start).forEach(waiting::add);
        }

        Optional<Plan> finish() {
            while (!waiting.isEmpty()) {
                Integer next = next();
                Plan partner = versions.of(next);
                if (versions.isLarge(next) && !keys(rows.output(), next).isEmpty()) {
                    if (held.filter(known -> !keys(known.output(), next).isEmpty())
                            .isEmpty()) {
                        held = NetChange.stored(rows, lookup.workspace());
                        if (held.isEmpty()) {
                            return held;
                        }
                        rows = held.get();
                    }
                    partner = lookup.matching(partner, keys(held.get().output(), next), held.get());
                }
                join(next, partner);
            }
            return Optional.of(rows);
        }

        private JoinKeys keys(List<Column> known, int input) {
            return JoinKeys.of(terms, known, inputs.get(input).output()).indexed();
        }

        private void join(Integer input, Plan partner) {
            waiting.remove(input);
            joined.add(input);
            Set<Column> missing = new HashSet<>();
            waiting.forEach(each -> missing.addAll(inputs.get(each).output()));
            List<Expr> ready = unused.stream()
                    .filter(term -> Collections.disjoint(missing, Exprs.columns(term)))
                    .toList();
            unused.removeAll(ready);
            rows = new Plan.Join(Plan.JoinKind.INNER, rows, partner, versions.condition(ready, joined));
        }

        /** Picks the neighbour that is the fewest joins from a large input, and of two such the smaller. */
        private Integer next() {
            List<Column> known = rows.output();
            return waiting.stream()
                    .filter(input -> areNeighbours(known, input))
                    .min(Comparator.<Integer>comparingInt(this::stepsToLarge)
                            .thenComparingLong(input -> lookup.sizes().rowsRead(inputs.get(input))))
                    .orElse(waiting.get(0));
        }

        private boolean areNeighbours(List<Column> known, int input) {
            return !JoinKeys.of(terms, known, inputs.get(input).output()).isEmpty();
        }

        private int stepsToLarge(int start) {
            List<Integer> reached = List.of(start);
            List<Integer> rest = new ArrayList<>(waiting);
            for (int steps = 0; !reached.isEmpty(); steps++) {
                if (reached.stream().anyMatch(versions::isLarge)) {
                    return steps;
                }
                rest.removeAll(reached);
                List<Column> known = reached.stream()
                        .flatMap(input -> inputs.get(input).output().stream())
                        .toList();
                reached = rest.stream()
                        .filter(input -> areNeighbours(known, input))
                        .toList();
            }
            return Integer.MAX_VALUE;
        }
    }
}
