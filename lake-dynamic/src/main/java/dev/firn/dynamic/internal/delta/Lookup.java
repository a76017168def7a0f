package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the rows of a plan that hold some keys, by bringing the keys down to its scans. Where keys reach one input of a
 * join, its rows give the keys for the others. Each step gives exactly the rows that were asked for, so no operator sees
 * part of a group.
 */
public record Lookup(PlanSizes sizes, Workspace workspace) {
    /** A lookup computes a shared plan for itself. Through many levels of them, that would double the work at each. */
    private static final int MOST_SHARED_LEVELS = 4;

    /** Returns the rows whose columns hold one of the keys. */
    public Plan rows(Plan plan, List<Column> columns, ChangedKeys keys) {
        return new Wanted(this, columns, keys, 0).in(plan);
    }

    /** Returns those rows of a join's right side that can match some left rows, which are cheap to compute again. */
    Plan matching(Plan right, JoinKeys indexed, Plan leftRows) {
        return matching(indexed, leftRows).apply(right);
    }

    /** As {@link #matching(Plan, JoinKeys, Plan)}, for several versions of the right side. */
    UnaryOperator<Plan> matching(JoinKeys indexed, Plan leftRows) {
        if (indexed.isEmpty()) {
            return UnaryOperator.identity();
        }
        ChangedKeys keys = indexed.keysOf(leftRows, workspace);
        return right -> rows(right, indexed.rightColumns(), keys);
    }

    /** Tells whether a plan only selects from rows that have been computed. */
    static boolean isHeld(Plan plan) {
        return (plan instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.UNION_ALL)
                ? set.operands().stream().allMatch(Lookup::isHeld)
                : Materialized.isHeld(plan);
    }

    /** The keys that some columns must hold. */
    private record Wanted(Lookup lookup, List<Column> columns, ChangedKeys keys, int sharedLevels) {
        Plan in(Plan plan) {
            if (columns.isEmpty()) {
                return plan;
            } else if (plan instanceof Plan.Project project) {
                Map<Column, Column> origins = new HashMap<>();
                Set<Column> input = new HashSet<>(project.input().output());
                for (Assignment each : project.assignments()) {
                    if (each.value() instanceof Expr.Reference origin && input.contains(origin.column())) {
                        origins.put(each.column(), origin.column());
                    }
                }
                return below(plan, part(origins));
            } else if (plan instanceof Plan.Filter || plan instanceof Plan.Unnest) {
                return below(plan, among(plan.inputs().get(0).output()));
            } else if (plan instanceof Plan.Aggregate || plan instanceof Plan.Window) {
                return below(plan, among(RegroupRule.keys(plan)));
            } else if (plan instanceof Plan.SetOperation set) {
                return plan.with(
                        operand ->
                                part(byPosition(set.output(), operand.output())).in(operand),
                        expr -> expr);
            } else if (plan instanceof Plan.Shared shared && sharedLevels < MOST_SHARED_LEVELS) {
                return new Wanted(lookup, columns, keys, sharedLevels + 1).in(shared.input());
            } else if (plan instanceof Plan.Join join && join.kind() != JoinKind.FULL) {
                return inJoin(join);
            }
            return keys.restrict(plan, columns);
        }

        private static Map<Column, Column> byPosition(List<Column> from, List<Column> to) {
            Map<Column, Column> mapping = new HashMap<>();
            IntStream.range(0, from.size()).forEach(i -> mapping.put(from.get(i), to.get(i)));
            return mapping;
        }

        private Plan below(Plan operator, Wanted part) {
            return checked(operator.with(part::in, expr -> expr), part);
        }

        /** Checks the whole key of rows that were found by a part of it. */
        private Plan checked(Plan rows, Wanted part) {
            return part.columns.size() == columns.size() ? rows : keys.restrict(rows, columns);
        }

        private Wanted among(List<Column> available) {
            return part(byPosition(available, available));
        }

        /** Returns the part of the key whose columns have a counterpart, as the keys of those counterparts. */
        private Wanted part(Map<Column, Column> counterparts) {
            List<Integer> kept = IntStream.range(0, columns.size())
                    .filter(i -> counterparts.containsKey(columns.get(i)))
                    .boxed()
                    .toList();
            return new Wanted(
                    lookup,
                    kept.stream().map(columns::get).map(counterparts::get).toList(),
                    kept.isEmpty() || kept.size() == columns.size() ? keys : keys.at(kept),
                    sharedLevels);
        }

        /** Returns the part of the key that an input has, itself or in columns that the terms equate with it. */
        private Wanted reaching(Plan input, List<Expr> terms) {
            Map<Column, Column> counterparts = byPosition(input.output(), input.output());
            JoinKeys equal = JoinKeys.of(terms, columns, input.output()).indexed();
            for (int i = 0; i < equal.terms().size(); i++) {
                if (equal.left().get(i) instanceof Expr.Reference key) {
                    counterparts.putIfAbsent(key.column(), equal.rightColumns().get(i));
                }
            }
            return part(counterparts);
        }

        private Plan inJoin(Plan.Join join) {
            if (join.kind() == JoinKind.RIGHT) {
                return Plans.select(inJoin(OuterJoinRule.turned(join, JoinKind.LEFT)), join.output());
            } else if (DeltaRule.of(join) == DeltaRule.INNER_JOIN) {
                return inInnerJoins(join);
            }
            Wanted ofLeft = among(join.left().output());
            Plan left = ofLeft.in(join.left());
            Plan right = join.right();
            if (!ofLeft.columns.isEmpty() && !join.lateral() && lookup.sizes.isWorthLookup(right)) {
                Wanted ofRight = ofLeft.reaching(right, Exprs.conjuncts(join.condition()));
                JoinKeys indexed = JoinKeys.of(join).indexed();
                if (!ofRight.columns.isEmpty()) {
                    right = ofRight.in(right);
                } else if (!indexed.isEmpty()) {
                    left = Materialized.once(left, lookup.workspace);
                    right = lookup.matching(right, indexed, left);
                }
            }
            return checked(new Plan.Join(join.kind(), left, right, join.condition(), join.lateral()), ofLeft);
        }

        private Plan inInnerJoins(Plan.Join join) {
            InnerJoins joins = InnerJoins.of(join);
            List<Plan> inputs = joins.inputs();
            List<Wanted> parts =
                    inputs.stream().map(input -> reaching(input, joins.terms())).toList();
            // The largest input that the keys reach has the most distinct values, so its rows lead to the fewest
            // others.
            int start = IntStream.range(0, inputs.size())
                    .filter(i -> !parts.get(i).columns.isEmpty())
                    .boxed()
                    .max(Comparator.comparingLong(i -> lookup.sizes.rowsRead(inputs.get(i))))
                    .orElseThrow();
            InnerJoins.Versions versions = new InnerJoins.Versions() {
                @Override
                public Plan of(int input) {
                    Plan rows = inputs.get(input);
                    return lookup.sizes.isWorthLookup(rows) && !isLarge(input)
                            ? parts.get(input).in(rows)
                            : rows;
                }

                @Override
                public boolean isLarge(int input) {
                    // The keys serve as they are if they hold a column that the input is joined by.
                    return lookup.sizes.isWorthLookup(inputs.get(input))
                            && Collections.disjoint(parts.get(input).columns, joins.keysOf(input));
                }
            };
            return joins.from(start, parts.get(start).in(inputs.get(start)), versions, lookup)
                    .map(rows -> checked(Plans.select(rows, join.output()), parts.get(start)))
                    .orElseGet(() -> Plans.empty(join.output()));
        }
    }
}
