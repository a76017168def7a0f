package dev.firn.dynamic.internal.query;

import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.RegroupRule;
import dev.firn.dynamic.internal.fold.AggregateFold;
import dev.firn.dynamic.internal.fold.GroupFold;
import dev.firn.dynamic.internal.fold.PartitionFold;
import dev.firn.dynamic.internal.fold.TopRowsFold;
import dev.firn.dynamic.internal.normal.RepeatedGroups;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The stored layout of a query whose top operator is an aggregation or a window, with only projections and filters
 * above it, so that each stored row belongs to one group or partition.
 *
 * <p>Each row keeps its group's key and, where changes can be folded in, the group's state: in the visible column that
 * has the value, or else in a hidden column. A changed group is deleted by its key, so it does not matter how ties were
 * broken or floating-point sums were rounded.
 */
public final class StoredGroups {
    private final Plan query;
    private final Plan original;
    private final Assignment rowCount;
    private final Optional<? extends GroupFold> fold;
    private final Plan operator;
    private final boolean substituted;
    private final List<Column> hidden = new ArrayList<>();
    private final Map<Column, Integer> ordinals = new HashMap<>();

    private StoredGroups(Plan query, Plan original, boolean mayFold) {
        this.query = query;
        this.original = original;
        this.substituted = false;
        placeVisibleColumns();
        List<Expr> conditions = conditions(query);
        if (original instanceof Plan.Aggregate aggregate) {
            this.rowCount = Assignment.of("ROWS", Functions.call("COUNT"));
            Plan.Aggregate counted = new Plan.Aggregate(
                    aggregate.input(), aggregate.keys(), Lists.prepend(rowCount, aggregate.aggregates()));
            // A group that HAVING leaves out has no row to keep its state in.
            Optional<AggregateFold> totals = AggregateFold.of(counted, rowCount.column())
                    .filter(rule -> mayFold && conditions.isEmpty() && canStore(rule.state()));
            this.fold = totals;
            this.operator = totals.map(AggregateFold::aggregation).orElse(counted);
        } else {
            this.rowCount = Assignment.of("ROWS", Exprs.of(1));
            Plan.Window window = (Plan.Window) original;
            Optional<? extends GroupFold> ranking = conditions.isEmpty()
                    ? Optional.of(new PartitionFold(window)).filter(rule -> isCheapToHide(rule.state()))
                    : TopRowsFold.of(window, Exprs.and(conditions));
            this.fold = ranking.filter(rule -> mayFold && canStore(rule.state()));
            this.operator = original;
        }
        placeHiddenColumns();
    }

    private StoredGroups(StoredGroups layout, Plan equivalent, Optional<AggregateFold> fold) {
        this.query = layout.query;
        this.original = layout.original;
        this.rowCount = layout.rowCount;
        this.fold = fold;
        this.operator = equivalent;
        this.substituted = fold.isEmpty();
        hidden.addAll(layout.hidden);
        ordinals.putAll(layout.ordinals);
    }

    private void placeVisibleColumns() {
        List<Column> visible = query.output();
        List<Expr> origins = overOperator(query, Exprs.references(visible));
        for (int i = 0; i < visible.size(); i++) {
            if (origins.get(i) instanceof Expr.Reference origin) {
                ordinals.putIfAbsent(origin.column(), i);
            }
        }
    }

    /** Tells whether keeping these columns in every row would leave the table within about twice its size. */
    private boolean isCheapToHide(List<Column> columns) {
        List<Column> unseen =
                columns.stream().filter(column -> !ordinals.containsKey(column)).toList();
        return unseen.size() <= query.output().size()
                && unseen.stream().noneMatch(column -> column.type().isJson());
    }

    private void placeHiddenColumns() {
        int visible = query.output().size();
        List<Column> kept = new ArrayList<>(List.of(rowCount.column()));
        kept.addAll(fold.map(GroupFold::state).orElseGet(this::keys));
        for (Column column : kept) {
            if (ordinals.putIfAbsent(column, visible + hidden.size()) == null) {
                hidden.add(column);
            }
        }
    }

    /** Finds the groups of a query. Their state is stored only if {@code mayFold} is true. */
    public static Optional<StoredGroups> of(Plan query, boolean mayFold) {
        return top(query).map(operator -> new StoredGroups(query, operator, mayFold));
    }

    /** Returns the operator whose groups would be stored by key. */
    static Optional<Plan> top(Plan query) {
        if (isRowWise(query)) {
            return top(query.inputs().get(0));
        }
        DeltaRule rule = DeltaRule.of(query);
        return Optional.of(query)
                .filter(plan ->
                        (rule == DeltaRule.GROUPS || rule == DeltaRule.PARTITIONS) && canStore(RegroupRule.keys(plan)));
    }

    private static boolean isRowWise(Plan plan) {
        return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
                && DeltaRule.of(plan) == DeltaRule.ROW_WISE;
    }

    private static boolean canStore(List<Column> columns) {
        return columns.stream().map(Column::type).allMatch(HiddenColumn::canStore);
    }

    /** Returns the conditions above the operator. */
    private static List<Expr> conditions(Plan query) {
        List<Expr> conditions = new ArrayList<>();
        for (Plan plan = query; isRowWise(plan); plan = plan.inputs().get(0)) {
            if (plan instanceof Plan.Filter filter) {
                conditions.addAll(overOperator(filter, List.of(filter.condition())));
            }
        }
        return conditions;
    }

    /** Follows the columns of expressions down through the projections that only rename them. */
    private static List<Expr> overOperator(Plan plan, List<Expr> exprs) {
        if (!isRowWise(plan)) {
            return exprs;
        }
        Map<Column, Expr> origins = new HashMap<>();
        if (plan instanceof Plan.Project project) {
            for (Assignment each : project.assignments()) {
                origins.put(
                        each.column(),
                        each.value() instanceof Expr.Reference
                                ? each.value()
                                : each.column().copy().reference());
            }
        }
        return overOperator(
                plan.inputs().get(0),
                exprs.stream().map(expr -> Exprs.substitute(expr, origins)).toList());
    }

    /** Returns the operator as the query has it. */
    public Plan original() {
        return original;
    }

    /** Returns the operator with all that the stored rows keep of it. */
    public Plan operator() {
        return operator;
    }

    /** Returns the same layout, with no fold, over another plan that gives the {@link #operator}'s rows and columns. */
    public StoredGroups withOperator(Plan equivalent) {
        return new StoredGroups(this, equivalent, Optional.empty());
    }

    /** Returns the same layout with another fold, whose aggregation gives the {@link #operator}'s rows and columns. */
    public StoredGroups withFold(AggregateFold equivalent) {
        return new StoredGroups(this, equivalent.aggregation(), Optional.of(equivalent));
    }

    /** Returns the plan whose change tells which groups to store again: the operator's input, or its equivalent. */
    public Plan source() {
        return substituted ? operator : operator.inputs().get(0);
    }

    public List<Column> keys() {
        return RegroupRule.keys(original);
    }

    /** Returns a key or, for one of JSON, the column that shows it in the spelling of one of its rows. */
    Column asShown(Column key) {
        if (!key.type().isJson() || !(original instanceof Plan.Aggregate groups)) {
            return key;
        }
        List<Assignment> below = new ArrayList<>();
        for (Plan plan = groups.input(); plan instanceof Plan.Project project; plan = project.input()) {
            below.addAll(project.assignments());
        }
        return groups.aggregates().stream()
                .filter(each -> ordinals.containsKey(each.column())
                        && each.value() instanceof Expr.Aggregate call
                        && call.arguments().size() == 1
                        && call.equals(Operations.least(call.arguments().get(0)))
                        && below.contains(new Assignment(
                                key, Functions.groupable(call.arguments().get(0)))))
                .map(Assignment::column)
                .findFirst()
                .orElse(key);
    }

    /** Tells whether a group has one row at most. */
    public boolean isUnique() {
        return original instanceof Plan.Aggregate || (fold.orElse(null) instanceof TopRowsFold rule && rule.unique());
    }

    public Optional<? extends GroupFold> fold() {
        return fold;
    }

    /** Returns the hidden columns. The first is the row count, which is never NULL unless a rewrite lost them all. */
    public List<HiddenColumn> hiddenColumns() {
        return IntStream.range(0, hidden.size())
                .mapToObj(i ->
                        new HiddenColumn(i, hidden.get(i).name(), hidden.get(i).type()))
                .toList();
    }

    /** Returns where stored rows keep these columns of the operator. */
    public List<Integer> ordinals(List<Column> columns) {
        return columns.stream().map(ordinals::get).toList();
    }

    /** Returns the rows to store for some rows of the {@link #source}, which must be whole groups. */
    public Plan rowsOf(Plan input) {
        return rows(substituted ? input : operator.with(unused -> input, expr -> expr));
    }

    /** Returns the rows to store for some of the operator's output. */
    public Plan rows(Plan groups) {
        return above(
                query,
                original instanceof Plan.Window ? Plans.extend(groups, List.of(rowCount)) : RepeatedGroups.of(groups));
    }

    private Plan above(Plan plan, Plan groups) {
        if (!isRowWise(plan)) {
            return groups;
        } else if (plan instanceof Plan.Project project) {
            List<Assignment> assignments = new ArrayList<>(project.assignments());
            Set<Column> present = new HashSet<>(project.output());
            hidden.stream()
                    .filter(column -> !present.contains(column))
                    .forEach(column -> assignments.add(Assignment.keep(column)));
            return new Plan.Project(above(project.input(), groups), assignments);
        }
        return plan.with(input -> above(input, groups), expr -> expr);
    }
}
