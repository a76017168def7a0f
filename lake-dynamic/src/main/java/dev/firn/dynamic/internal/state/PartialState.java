package dev.firn.dynamic.internal.state;

import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.InnerJoins;
import dev.firn.dynamic.internal.delta.JoinKeys;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.normal.FailingExprs;
import dev.firn.dynamic.internal.normal.FloatSums;
import dev.firn.dynamic.internal.normal.Inlining;
import dev.firn.dynamic.internal.normal.PartialAggregates;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The facts of a star join, aggregated by the key of their dimension before they meet it. A changed dimension row then
 * moves a few totals, where it would otherwise have to find all its facts.
 *
 * <p>It costs every change of the facts one more table to write, so it is kept only once a dimension has lost or changed
 * a row.
 */
final class PartialState implements OperatorState {
    private final List<Plan> dimensions;
    private final String dimensionOrdinals;
    private final Set<Column> factColumns;
    private final Map<Expr, Assignment> keys = new LinkedHashMap<>();
    private final List<Expr> upperTerms;
    private final List<Assignment> upperKeys;
    private final List<Assignment> merged = new ArrayList<>();
    private final Plan.Aggregate partials;
    private final GroupState groups;

    /** Takes keys, aggregates and terms over the columns of the inputs. */
    private PartialState(
            InnerJoins joins,
            Plan facts,
            List<Plan> dimensions,
            List<Expr> terms,
            List<Assignment> keys,
            List<Assignment> aggregates) {
        this.dimensions = dimensions;
        this.dimensionOrdinals = dimensions.stream()
                .map(dimension -> String.valueOf(joins.inputs().indexOf(dimension)))
                .collect(Collectors.joining("X"));
        this.factColumns = new HashSet<>(facts.output());
        this.upperTerms = terms.stream().map(this::overKeys).toList();
        this.upperKeys = keys.stream()
                .map(key -> new Assignment(key.column(), overKeys(key.value())))
                .toList();
        List<Assignment> lower = new ArrayList<>();
        for (Assignment each : aggregates) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            Column part = each.column().copy();
            Operation merge = function.operation().equals(Operations.COUNT) ? Operations.SUM : function.operation();
            lower.add(new Assignment(part, function));
            merged.add(new Assignment(
                    each.column(), new Expr.Aggregate(merge, List.of(part.reference()), function.type())));
        }
        List<Assignment> lowerKeys = List.copyOf(this.keys.values());
        this.partials = new Plan.Aggregate(
                Plans.extend(facts, lowerKeys),
                lowerKeys.stream().map(Assignment::column).toList(),
                lower);
        this.groups = new GroupState(partials);
    }

    /** Returns the state of an aggregation over facts that are joined to one dimension, which may be joined to others. */
    static Optional<PartialState> of(Plan.Aggregate aggregate, PlanSizes sizes) {
        List<Assignment> keys = aggregate.keys().stream().map(Assignment::keep).toList();
        List<Assignment> aggregates = aggregate.aggregates();
        Plan below = aggregate.input();
        while (below instanceof Plan.Project project && DeltaRule.of(project) == DeltaRule.ROW_WISE) {
            keys = inlined(keys, project);
            aggregates = inlined(aggregates, project);
            if (Lists.concat(keys, aggregates).stream().map(Assignment::value).anyMatch(Inlining::isTooLarge)) {
                return Optional.empty();
            }
            below = project.input();
        }
        if (keys.isEmpty()
                || DeltaRule.of(below) != DeltaRule.INNER_JOIN
                || !aggregates.stream().allMatch(each -> canMerge((Expr.Aggregate) each.value()))) {
            return Optional.empty();
        }
        InnerJoins joins = InnerJoins.of((Plan.Join) below);
        Set<Column> measured = new HashSet<>();
        aggregates.forEach(each -> measured.addAll(Exprs.columns(each.value())));
        long total = sizes.rowsRead(below);
        Plan largest = Collections.max(joins.inputs(), Comparator.comparingLong(sizes::rowsRead));
        // A filter on a dimension would spare the query many of the facts that the state must hold.
        List<Plan> dimensions = joins.inputs().stream()
                .filter(input -> input != largest
                        && scanIn(input).isPresent()
                        && Collections.disjoint(measured, input.output())
                        && sizes.isReduction(sizes.rowsRead(input), total))
                .toList();
        List<Plan> facts = new ArrayList<>(joins.inputs());
        facts.removeAll(dimensions);
        List<Expr> terms = new ArrayList<>(joins.terms());
        Optional<Plan> joined = joined(facts, terms);
        if (joined.isEmpty() || !meetsOne(joined.get(), dimensions, terms)) {
            return Optional.empty();
        }
        return Optional.of(new PartialState(joins, joined.get(), dimensions, terms, keys, aggregates))
                .filter(OperatorState::canStore);
    }

    private static List<Assignment> inlined(List<Assignment> values, Plan.Project project) {
        Map<Column, Expr> definitions = new HashMap<>();
        project.assignments().forEach(each -> definitions.put(each.column(), each.value()));
        return values.stream()
                .map(each -> new Assignment(each.column(), Exprs.substitute(each.value(), definitions)))
                .toList();
    }

    /** The facts that match no dimension row are aggregated too, so nothing may fail on them. */
    private static boolean canMerge(Expr.Aggregate function) {
        return PartialAggregates.canMerge(function)
                && !FloatSums.isOfOthers(function)
                && function.operands().stream().noneMatch(FailingExprs::canFail);
    }

    private static Optional<Plan.Scan> scanIn(Plan input) {
        if (input instanceof Plan.Scan scan) {
            return Optional.of(scan);
        }
        return input instanceof Plan.Project project ? scanIn(project.input()) : Optional.empty();
    }

    /** Joins inputs by the terms that read only them, and takes those out of the list. Gives nothing for a cross join. */
    private static Optional<Plan> joined(List<Plan> inputs, List<Expr> terms) {
        Plan rows = inputs.get(0);
        for (Plan next : inputs.subList(1, inputs.size())) {
            Plan.Join join = join(rows, next, terms);
            if (JoinKeys.of(join).terms().isEmpty() || FailingExprs.canFail(join.condition())) {
                return Optional.empty();
            }
            rows = join;
        }
        return Optional.of(rows);
    }

    private static Plan.Join join(Plan left, Plan right, List<Expr> terms) {
        Set<Column> available = new HashSet<>(Lists.concat(left.output(), right.output()));
        List<Expr> ready = terms.stream()
                .filter(term -> available.containsAll(Exprs.columns(term)))
                .toList();
        terms.removeAll(ready);
        return new Plan.Join(Plan.JoinKind.INNER, left, right, Exprs.and(ready));
    }

    /** The keys of two dimensions have nearly as many combinations as there are facts. */
    private static boolean meetsOne(Plan facts, List<Plan> dimensions, List<Expr> terms) {
        List<Expr> onFacts = terms.stream()
                .filter(term -> !Collections.disjoint(Exprs.columns(term), facts.output()))
                .toList();
        return !onFacts.isEmpty()
                && dimensions.stream()
                        .map(dimension -> new Plan.Join(Plan.JoinKind.INNER, facts, dimension, Exprs.and(onFacts)))
                        .anyMatch(join -> JoinKeys.of(join).terms().equals(onFacts));
    }

    /** Makes a key of each part of an expression that the facts alone decide. */
    private Expr overKeys(Expr expr) {
        return Exprs.replace(expr, part -> {
            Set<Column> columns = Exprs.columns(part);
            return !columns.isEmpty()
                            && factColumns.containsAll(columns)
                            && !(part instanceof Expr.Lambda)
                            && !FailingExprs.canFail(part)
                    ? keys.computeIfAbsent(part, value -> Assignment.of("KEY", value))
                            .column()
                            .reference()
                    : null;
        });
    }

    /** Says which of the join's inputs are taken as dimensions, in letters and digits. */
    String dimensionOrdinals() {
        return dimensionOrdinals;
    }

    /** Returns the aggregation that gives the state. */
    Plan.Aggregate partials() {
        return partials;
    }

    /** Returns the aggregates that give the original ones from the {@link #operator}'s rows. */
    List<Assignment> merged() {
        return merged;
    }

    @Override
    public boolean isCalledFor(Set<String> shrunken) {
        return dimensions.stream()
                .flatMap(dimension -> scanIn(dimension).stream())
                .anyMatch(scan ->
                        scan.relation() instanceof VersionedSource source && shrunken.contains(source.objectId()));
    }

    @Override
    public Plan input() {
        return partials.input();
    }

    @Override
    public Plan query() {
        return groups.query();
    }

    @Override
    public Optional<StoredGroups> groups() {
        return groups.groups();
    }

    @Override
    public boolean hasNetChange() {
        return true;
    }

    /** Returns the input of the original aggregation, with its keys and the partial aggregates. */
    @Override
    public Plan operator(Plan kept) {
        List<Expr> terms = new ArrayList<>(upperTerms);
        Plan rows = kept;
        for (Plan dimension : dimensions) {
            rows = join(rows, dimension, terms);
        }
        Stream<Assignment> parts = partials.aggregates().stream().map(each -> Assignment.keep(each.column()));
        return new Plan.Project(rows, Stream.concat(upperKeys.stream(), parts).toList());
    }

    @Override
    public String description() {
        return "the totals of its facts for each key of their dimension";
    }
}
